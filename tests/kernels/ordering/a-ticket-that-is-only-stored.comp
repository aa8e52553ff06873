#version 450
// run: --groups 2 --buffer 0=u32:3 --buffer 1=u32:2
// holds: 42
layout(local_size_x = 1) in;
layout(binding = 0) coherent buffer Mailbox { uint received, message, tickets; };
layout(binding = 1) buffer Log { uint taken[]; };

void main() {
    uint group = gl_WorkGroupID.x;
    if (group == 0) message = 42;  // against
    memoryBarrierBuffer();
    uint ticket = atomicAdd(tickets, 1);
    taken[group] = ticket;
    memoryBarrierBuffer();
    if (group == 1) received = message;  // finds: race
    // instead: if (ticket == 1) received = message;
}
