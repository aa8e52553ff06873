#version 450
// With no LDS: a lane owns 16 items, and the wave takes them kind by kind.

#include "kinds.glsl"

const uint GROUP = 64;
layout(local_size_x = GROUP) in;

void main() {
    uint first = gl_WorkGroupID.x * GROUP * 16 + gl_LocalInvocationIndex;
    for (uint kind = 0; kind < KINDS; kind++) {
        uint waiting = 0;
        for (uint k = 0; k < 16; k++) {
            uint i = first + k * GROUP;
            if (i < n && kind_of(items[i]) == kind) waiting |= 1u << k;
        }
        for (; waiting != 0; waiting &= waiting - 1) {
            uint i = first + findLSB(waiting) * GROUP;
            results[i] = process(items[i]);
        }
    }
}
