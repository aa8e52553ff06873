#version 450
// A worked example of docs/counters.md.
// run: --groups 2
// total: waves=4/8 barriers=12/24 subgroup_operations=4/8
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 128) in;

void main() {
    uint sum = subgroupAdd(gl_LocalInvocationID.x);
    for (uint k = 0; k < 3; k++) barrier();
}
