#version 450
// Fences that no flag depends on must not use up the work that the model allows for flags.
// run: --groups 48 --buffer 0=u32:50 --buffer 1=u32:12288
// holds: 1, 48
layout(local_size_x = 256) in;
layout(binding = 0) coherent buffer Parts { uint result, tickets, parts[]; };
layout(binding = 1) buffer Own { uint own[]; };

void main() {
    uint i = gl_LocalInvocationID.x;
    for (uint turn = 0; turn < 40; turn++) {
        if ((i + turn) % 64 == 0) {
            own[gl_GlobalInvocationID.x]++;
            memoryBarrierBuffer();
        }
        barrier();
    }
    if (i != 0) return;
    parts[gl_WorkGroupID.x] = 1;  // against
    // add: memoryBarrierBuffer();
    if (atomicAdd(tickets, 1) == gl_NumWorkGroups.x - 1) {
        memoryBarrierBuffer();
        result = parts[0];  // finds: race
    }
}
