#version 450
// run: --groups 2 --buffer 0=u32:2
// holds: 120, 120
#extension GL_KHR_shader_subgroup_basic : require
layout(local_size_x = 128) in;
layout(binding = 0) writeonly buffer Out { uint totals[]; };
shared uint sums[16];

void main() {
    uint i = gl_LocalInvocationID.x;
    if (i < 16) {
        sums[i] = i;
        subgroupBarrier();
    }
    for (uint step = 8; step > i; step /= 2) {
        sums[i] += sums[i + step];
        subgroupBarrier();
    }
    if (i == 0) totals[gl_WorkGroupID.x] = sums[0];
}
