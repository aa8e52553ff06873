#version 450
// results[i] = process(items[i]) for each i below n, by any invocation. The host starts one for each item,
// rounded up to whole workgroups.

#include "kinds.glsl"

const uint GROUP = 256;
layout(local_size_x = GROUP) in;

// BEGIN SOLUTION
// A counting sort of the workgroup's items by kind. A wave then meets another kind only where a bin ends.
shared uint counts[KINDS];
shared uint order[GROUP];  // the items' indices, bin after bin

void main() {
    uint i = gl_GlobalInvocationID.x;
    uint local = gl_LocalInvocationIndex;
    if (local < KINDS) {
        counts[local] = 0;
    }
    barrier();

    // The count before an item joins its bin is its rank there. Any order within a bin will do.
    uint kind = 0, rank = 0;
    if (i < n) {
        kind = kind_of(items[i]);
        rank = atomicAdd(counts[kind], 1);
    }
    barrier();  // the counts are final

    if (i < n) {
        uint start = 0;
        for (uint earlier = 0; earlier < kind; earlier++) {
            start += counts[earlier];
        }
        order[start + rank] = i;
    }
    barrier();  // the order is whole

    // A ragged workgroup has filled as many places as it has invocations below n.
    if (i < n) {
        uint mine = order[local];
        results[mine] = process(items[mine]);
    }
}
// STARTER
// void main() {
//     // TODO: nearly every wave has items of all kinds here. Deal the workgroup's items out anew.
//     uint i = gl_GlobalInvocationID.x;
//     if (i < n) {
//         results[i] = process(items[i]);
//     }
// }
// END SOLUTION
