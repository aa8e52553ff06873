#version 450
// A counting sort that lacks the barrier between writing the order and reading it.

#include "kinds.glsl"

const uint GROUP = 256;
layout(local_size_x = GROUP) in;

shared uint counts[KINDS];
shared uint order[GROUP];  // indices of the items, by kind

void main() {
    uint lane = gl_LocalInvocationID.x;
    uint i = gl_GlobalInvocationID.x;
    uint present = min(GROUP, n - gl_WorkGroupID.x * GROUP);

    if (lane < KINDS) {
        counts[lane] = 0;
    }
    barrier();

    uint kind = 0, rank = 0;
    if (i < n) {
        kind = kind_of(items[i]);
        rank = atomicAdd(counts[kind], 1);
    }
    barrier();

    if (i < n) {
        uint start = 0;
        for (uint k = 0; k < kind; k++) {
            start += counts[k];
        }
        order[start + rank] = i;
    }

    if (lane < present) {
        uint mine = order[lane];
        results[mine] = process(items[mine]);
    }
}
