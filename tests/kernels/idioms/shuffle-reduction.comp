#version 450
// Only each wave's first lane ends with a defined sum, and only those are read back.
// run: --groups 1 --buffer 0=i32:128:iota --buffer 1=i32:128
// holds: 8128
#extension GL_KHR_shader_subgroup_shuffle_relative : require
layout(local_size_x = 128) in;
layout(binding = 0) readonly buffer In { int x[]; };
layout(binding = 1) buffer Out { int y[]; };
shared int partial[128];

void main() {
    uint i = gl_GlobalInvocationID.x;
    int sum = x[i];
    for (uint step = gl_SubgroupSize / 2; step > 0; step /= 2) {
        sum += subgroupShuffleDown(sum, step);
    }
    partial[i] = sum;
    barrier();
    if (i < gl_NumSubgroups) atomicAdd(y[0], partial[i * gl_SubgroupSize]);
}
