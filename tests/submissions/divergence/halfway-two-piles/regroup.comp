#version 450
// Splits the items into only two piles, the low kinds and the high kinds.

#include "kinds.glsl"

const uint GROUP = 256;
layout(local_size_x = GROUP) in;

shared uint low_count;
shared uint high_count;
shared uint order[GROUP];

void main() {
    uint lane = gl_LocalInvocationID.x;
    uint i = gl_GlobalInvocationID.x;
    if (lane == 0) {
        low_count = 0;
        high_count = 0;
    }
    barrier();

    // Low kinds fill the array from the front, and all else from the back.
    if (i < n && kind_of(items[i]) < KINDS / 2) {
        order[atomicAdd(low_count, 1)] = i;
    } else {
        order[GROUP - 1 - atomicAdd(high_count, 1)] = i;
    }
    barrier();

    uint mine = order[lane];
    if (mine < n) {
        results[mine] = process(items[mine]);
    }
}
