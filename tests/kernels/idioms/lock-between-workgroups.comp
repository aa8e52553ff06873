#version 450
// run: --groups 8 --buffer 0=u32:2
// holds: 0, 8
layout(local_size_x = 64) in;
layout(binding = 0) coherent buffer Guarded { uint lock, count; };

void main() {
    if (gl_LocalInvocationID.x == 0) {
        while (atomicCompSwap(lock, 0, 1) != 0) {}
        memoryBarrierBuffer();
        count++;
        memoryBarrierBuffer();
        atomicExchange(lock, 0);
    }
}
