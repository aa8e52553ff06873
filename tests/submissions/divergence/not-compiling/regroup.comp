#version 450
// It declares LDS inside a function.

#include "kinds.glsl"

const uint GROUP = 256;
layout(local_size_x = GROUP) in;

shared uint order[GROUP];

void main() {
    shared uint counts[KINDS];
    uint i = gl_GlobalInvocationID.x;
    uint local = gl_LocalInvocationIndex;
    if (local < KINDS) {
        counts[local] = 0;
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
        for (uint earlier = 0; earlier < kind; earlier++) {
            start += counts[earlier];
        }
        order[start + rank] = i;
    }
    barrier();

    if (i < n) {
        uint mine = order[local];
        results[mine] = process(items[mine]);
    }
}
