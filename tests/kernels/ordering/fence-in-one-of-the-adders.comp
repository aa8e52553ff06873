#version 450
// The lanes that fence are the first of each wave, and so the ones that a cell's two stamps keep.
// run: --groups 1 --buffer 0=u32:2
// holds: 128, 128
#extension GL_KHR_shader_subgroup_basic : require
layout(local_size_x = 128) in;
layout(binding = 0) coherent buffer Count { uint count, copy; };

void main() {
    atomicAdd(count, 1);  // against
    if (subgroupElect()) memoryBarrierBuffer();
    // instead: memoryBarrierBuffer();
    barrier();
    if (gl_LocalInvocationID.x == 0) copy = count;  // finds: race
}
