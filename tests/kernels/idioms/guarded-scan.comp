#version 450
// The lowest lanes read from lanes that do not exist, and each guard keeps that from their sums.
// run: --groups 1 --buffer 0=i32:64:iota --buffer 1=i32:64
// holds: 0, 4, 12, 24
#extension GL_KHR_shader_subgroup_shuffle_relative : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { int x[]; };
layout(binding = 1) buffer Out { int y[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    uint lane = gl_SubgroupInvocationID;
    int by_branch = x[i], by_choice = x[i], by_mask = x[i], by_product = x[i];
    for (uint step = 1; step < gl_SubgroupSize; step *= 2) {
        ivec4 below = subgroupShuffleUp(ivec4(by_branch, by_choice, by_mask, by_product), step);
        bool is_there = lane >= step;
        if (is_there) by_branch += below.x;
        by_choice = mix(by_choice, by_choice + below.y, is_there);
        by_mask += below.z & -int(is_there);
        by_product += below.w * int(is_there);
    }
    y[i] = by_branch + by_choice + by_mask + by_product;
}
