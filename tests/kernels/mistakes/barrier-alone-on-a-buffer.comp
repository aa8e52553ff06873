#version 450
// run: --groups 1 --buffer 0=u32:128 --buffer 1=u32:128
// holds: 127, 126
layout(local_size_x = 128) in;
layout(binding = 0) coherent buffer Scratch { uint scratch[]; };
layout(binding = 1) writeonly buffer Out { uint reversed[]; };

void main() {
    uint i = gl_LocalInvocationID.x;
    scratch[i] = i;  // against
    // add: memoryBarrierBuffer();
    barrier();
    reversed[i] = scratch[127 - i];  // finds: race
}
