#version 450
// run: --groups 4 --buffer 0=u32:3
// holds: 4, 4, 4
layout(local_size_x = 1) in;
layout(binding = 0) coherent buffer Sum { uint result, sum, tickets; };

void main() {
    atomicAdd(sum, 1);  // against
    if (gl_WorkGroupID.x != 1) memoryBarrierBuffer();
    // instead: memoryBarrierBuffer();
    if (atomicAdd(tickets, 1) == gl_NumWorkGroups.x - 1) {
        memoryBarrierBuffer();
        result = sum;  // finds: race
    }
}
