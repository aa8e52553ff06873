#version 450
// run: --groups 4 --buffer 0=u32:4 --buffer 1=u32:1
// holds: 10
layout(local_size_x = 64) in;
layout(binding = 0) coherent buffer Parts { uint parts[]; };
layout(binding = 1) buffer Total { uint total; };

void main() {
    uint i = gl_LocalInvocationID.x, group = gl_WorkGroupID.x;
    if (i == 0) parts[group] = group + 1;  // against
    memoryBarrierBuffer();
    barrier();
    if (i == 0 && group == 3) for (uint k = 0; k < 4; k++) total += parts[k];  // finds: race
    // instead: if (i == 0) atomicAdd(total, parts[group]);
}
