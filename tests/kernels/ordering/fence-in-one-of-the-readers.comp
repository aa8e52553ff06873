#version 450
// run: --groups 1 --buffer 0=u32:129:iota
// holds: 7, 1, 1
#extension GL_KHR_shader_subgroup_basic : require
layout(local_size_x = 128) in;
layout(binding = 0) coherent buffer Data { uint source, copies[]; };

void main() {
    uint i = gl_LocalInvocationID.x;
    copies[i] = source + 1;  // against
    if (subgroupElect()) memoryBarrierBuffer();
    // instead: memoryBarrierBuffer();
    barrier();
    if (i == 0) source = 7;  // finds: race
}
