#version 450
// run: --groups 1 --buffer 0=u32:3
// holds: 1, 42, 42
layout(local_size_x = 128) in;
layout(binding = 0) coherent buffer Mailbox { uint flag, message, received; };

void main() {
    if (gl_LocalInvocationID.x == 127) {
        message = 42;  // against
        // add: memoryBarrierBuffer();
        atomicExchange(flag, 1);
    } else if (gl_LocalInvocationID.x == 0) {
        while (atomicOr(flag, 0) == 0) {}
        memoryBarrierBuffer();
        received = message;  // finds: race
    }
}
