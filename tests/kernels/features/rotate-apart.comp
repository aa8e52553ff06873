#version 450
// run: --groups 1 --buffer 0=u32:64
#extension GL_KHR_shader_subgroup_rotate : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer X { uint x[]; };

void main() {
    uint i = gl_LocalInvocationIndex;
    uint other = subgroupRotate(i, i);  // finds: undefined
    x[i] = other;  // against
}
