#version 450
// run: --groups 2 --buffer 0=u32:4
// holds: 42
layout(local_size_x = 128) in;
layout(binding = 0) coherent buffer Mailbox { uint received, message, flag, other; };

void main() {
    uint i = gl_LocalInvocationID.x;
    if (i != 0) return;
    if (gl_WorkGroupID.x == 0) {
        atomicExchange(other, 1);
        message = 42;  // against
        memoryBarrierBuffer();
        atomicExchange(flag, 1);
    } else {
        while (atomicOr(other, 0) == 0) {}
        // instead: while (atomicOr(flag, 0) == 0) {}
        memoryBarrierBuffer();
        received = message;  // finds: race
    }
}
