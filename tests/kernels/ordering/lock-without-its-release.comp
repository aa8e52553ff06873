#version 450
// run: --groups 4 --buffer 0=u32:2
// holds: 4, 0
layout(local_size_x = 1) in;
layout(binding = 0) coherent buffer Guarded { uint count, lock; };

void main() {
    while (atomicCompSwap(lock, 0, 1) != 0) {}
    memoryBarrierBuffer();
    count += 1;  // finds: race  // against
    // add: memoryBarrierBuffer();
    atomicExchange(lock, 0);
}
