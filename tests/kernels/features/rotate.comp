#version 450
// run: --groups 1 --buffer 0=u32:64
// holds: 31, 42, 53, 60, 75, 6, 17, 24
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_KHR_shader_subgroup_rotate : require
#extension GL_EXT_expect_assume : require
#extension GL_EXT_maximal_reconvergence : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer X { uint x[]; };

void main() [[maximally_reconverges]] {
    uint i = gl_LocalInvocationIndex;
    assumeEXT(i < 64);
    x[i] = 10 * subgroupRotate(i % 8, 3) + subgroupClusteredRotate(expectEXT(i, 0u), 1, 4);
}
