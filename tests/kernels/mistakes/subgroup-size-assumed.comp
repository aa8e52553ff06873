#version 450
// run: --groups 1 --buffer 0=u32:1 --cross-check
// holds: 128
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 128) in;
layout(binding = 0) buffer Out { uint total; };

void main() {
    uint sum = subgroupAdd(1);  // finds: warning wave-size
    if (gl_LocalInvocationID.x % 32 == 0) atomicAdd(total, sum);
    // instead: if (subgroupElect()) atomicAdd(total, sum);
}
