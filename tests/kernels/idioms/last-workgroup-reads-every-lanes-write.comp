#version 450
// run: --groups 4 --buffer 0=u32:2 --buffer 1=u32:512:uninit
// holds: 0, 512
layout(local_size_x = 128) in;
layout(binding = 0) coherent buffer Result { uint arrived, total; };
layout(binding = 1) coherent buffer Parts { uint parts[]; };
shared bool is_last;

void main() {
    uint i = gl_LocalInvocationID.x;
    parts[gl_GlobalInvocationID.x] = 1;
    memoryBarrierBuffer();
    barrier();
    if (i == 0) is_last = atomicAdd(arrived, 1) == 3;
    barrier();
    if (is_last) {
        memoryBarrierBuffer();
        for (uint k = i; k < 512; k += 128) atomicAdd(total, parts[511 - k]);
        if (i == 0) arrived = 0;
    }
}
