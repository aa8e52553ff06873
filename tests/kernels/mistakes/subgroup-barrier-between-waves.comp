#version 450
// run: --groups 1 --buffer 0=u32:128:iota
#extension GL_KHR_shader_subgroup_basic : require
layout(local_size_x = 128) in;
layout(binding = 0) buffer Data { uint data[]; };
shared uint tile[128];

void main() {
    uint i = gl_LocalInvocationID.x;
    tile[i] = data[i];  // finds: race
    subgroupBarrier();
    // instead: barrier();
    data[i] = tile[127 - i];  // against
}
