#version 450
// run: --groups 2 --buffer 0=u32:2
// holds: 42, 43
layout(local_size_x = 128) in;
layout(binding = 0) writeonly buffer Out { uint received[]; };
shared uint flag, message;

void main() {
    uint i = gl_LocalInvocationID.x;
    if (i == 0) flag = 0;
    barrier();
    if (i == 127) {
        message = 42 + gl_WorkGroupID.x;
        memoryBarrierShared();
        atomicExchange(flag, 1);
    } else if (i == 0) {
        while (atomicOr(flag, 0) == 0) {}
        memoryBarrierShared();
        received[gl_WorkGroupID.x] = message;
    }
}
