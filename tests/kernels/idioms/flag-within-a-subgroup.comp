#version 450
// run: --groups 1 --buffer 0=u32:1
// holds: 42
#extension GL_KHR_shader_subgroup_basic : require
layout(local_size_x = 128) in;
layout(binding = 0) buffer Out { uint data[]; };
shared uint flag, message;

void main() {
    uint i = gl_LocalInvocationID.x;
    if (i == 0) {
        flag = 0;
    }
    barrier();
    if (i == 1) {
        message = 42;
        subgroupMemoryBarrierShared();
        atomicExchange(flag, 1);
    }
    if (i == 2 && atomicOr(flag, 0) == 1) {
        subgroupMemoryBarrierShared();
        data[0] = message;
    }
}
