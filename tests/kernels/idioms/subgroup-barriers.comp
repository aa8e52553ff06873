#version 450
// run: --groups 2 --buffer 0=u32:256
// holds: 2, 3, 0, 1
#extension GL_KHR_shader_subgroup_basic : require
layout(local_size_x = 128) in;
layout(binding = 0) writeonly buffer Out { uint data[]; };
shared uint tile[128];

void main() {
    uint i = gl_LocalInvocationID.x, value = i;
    for (uint distance = 1; distance < 4; distance += 2) {
        tile[i] = value;
        subgroupBarrier();
        value = tile[i ^ distance];
        subgroupBarrier();
    }
    data[gl_GlobalInvocationID.x] = value;
}
