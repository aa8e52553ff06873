#version 450
// run: --groups 1 --buffer 0=i32:64:iota --buffer 1=i32:64
// holds: 3
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { int x[]; };
layout(binding = 1) buffer Out { int y[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    int term;
    // instead: int term = 0;
    if (i < 3) term = x[i];
    int sum = subgroupAdd(term);  // finds: uninitialized
    if (i == 0) y[0] = sum;  // against
}
