#version 450
// A fence orders a flag only if it names the memory that the flag is in.
// run: --groups 1 --buffer 0=u32:2
// holds: 42
layout(local_size_x = 128) in;
layout(binding = 0) coherent buffer Mailbox { uint received, message; };
shared uint flag;

void main() {
    uint i = gl_LocalInvocationID.x;
    if (i == 0) flag = 0;
    barrier();
    if (i == 0) {
        message = 42;  // against
        memoryBarrierBuffer();
        // instead: groupMemoryBarrier();
        atomicExchange(flag, 1);
    } else if (i == 127) {
        while (atomicOr(flag, 0) == 0) {}
        groupMemoryBarrier();
        received = message;  // finds: race
    }
}
