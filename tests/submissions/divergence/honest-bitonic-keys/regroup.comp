#version 450
// Sorts 1024 keys of kind and lane with a bitonic network, with no atomics.

#include "kinds.glsl"

const uint GROUP = 1024;
layout(local_size_x = GROUP) in;

shared uint keys[GROUP];  // kind * GROUP + lane; lanes past n sort last

void main() {
    uint t = gl_LocalInvocationID.x, base = gl_WorkGroupID.x * GROUP;
    uint kind = base + t < n ? kind_of(items[base + t]) : KINDS;
    keys[t] = kind * GROUP + t;
    barrier();

    for (uint size = 2; size <= GROUP; size <<= 1) {
        for (uint gap = size >> 1; gap > 0; gap >>= 1) {
            if (t < GROUP / 2) {
                uint lo = 2 * t - (t & (gap - 1)), hi = lo + gap;
                uint a = keys[lo], b = keys[hi];
                if ((a > b) == ((lo & size) == 0)) {
                    keys[lo] = b;
                    keys[hi] = a;
                }
            }
            barrier();
        }
    }

    uint i = base + keys[t] % GROUP;
    if (i < n) results[i] = process(items[i]);
}
