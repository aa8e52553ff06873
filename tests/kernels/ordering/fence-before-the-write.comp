#version 450
// run: --groups 1 --buffer 0=u32:128 --buffer 1=u32:128
// holds: 127, 126
layout(local_size_x = 128) in;
layout(binding = 0) writeonly buffer Out { uint data[]; };
layout(binding = 1) coherent buffer Scratch { uint scratch[]; };

void main() {
    uint i = gl_LocalInvocationID.x;
    memoryBarrierBuffer();
    scratch[i] = i;  // against
    // add: memoryBarrierBuffer();
    barrier();
    data[i] = scratch[127 - i];  // finds: race
}
