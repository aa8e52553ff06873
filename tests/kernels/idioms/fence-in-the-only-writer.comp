#version 450
// run: --groups 1 --buffer 0=u32:128 --buffer 1=u32:128
// holds: 7, 7
layout(local_size_x = 128) in;
layout(binding = 0) writeonly buffer Out { uint data[]; };
layout(binding = 1) coherent buffer Scratch { uint scratch[]; };

void main() {
    uint i = gl_LocalInvocationID.x;
    if (i == 77) {
        scratch[0] = 7;
        memoryBarrierBuffer();
    }
    barrier();
    data[i] = scratch[0];
}
