#version 450
// run: --groups 100 --buffer 0=u32:2 --buffer 1=u32:100:uninit
// holds: 100, 5050
layout(local_size_x = 128) in;
layout(binding = 0) coherent buffer Result { uint arrived, total; };
layout(binding = 1) coherent buffer Parts { uint parts[]; };
shared bool is_last;

void main() {
    uint i = gl_LocalInvocationID.x;
    if (i == 0) {
        parts[gl_WorkGroupID.x] = gl_WorkGroupID.x + 1;
        memoryBarrierBuffer();
        is_last = atomicAdd(arrived, 1) == gl_NumWorkGroups.x - 1;
    }
    barrier();
    if (is_last) {
        memoryBarrierBuffer();
        if (i < gl_NumWorkGroups.x) atomicAdd(total, parts[i]);
    }
}
