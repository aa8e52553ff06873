#version 450
// A fence of the device's scope does not widen a later one.
// run: --groups 3 --buffer 0=u32:2 --buffer 1=u32:384
// holds: 128, 3
layout(local_size_x = 128) in;
layout(binding = 0) coherent buffer Result { uint total, arrived; };
layout(binding = 1) coherent buffer Parts { uint parts[]; };
shared bool is_last;

void main() {
    uint i = gl_LocalInvocationID.x;
    memoryBarrierBuffer();
    parts[gl_GlobalInvocationID.x] = 1;  // against
    groupMemoryBarrier();
    // instead: memoryBarrierBuffer();
    barrier();
    if (i == 0) is_last = atomicAdd(arrived, 1) == 2;
    barrier();
    if (is_last) {
        memoryBarrierBuffer();
        atomicAdd(total, parts[128 + (i + 1) % 128]);  // finds: race
    }
}
