#version 450
// run: --groups 1 --buffer 0=i32:64:iota --buffer 1=i32:64
// holds: 0, 0, 0, 2
#extension GL_KHR_shader_subgroup_shuffle : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { int x[]; };
layout(binding = 1) buffer Out { int y[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    // add: int neighbour = subgroupShuffleXor(x[i], 1);
    if (i % 2 == 1) {
        y[i] = subgroupShuffleXor(x[i], 1);  // finds: undefined  // against
        // instead: y[i] = neighbour;
    }
}
