#version 450
// The switch never diverges, but only because the other lanes wait outside it.

#include "kinds.glsl"

const uint GROUP = 256;
layout(local_size_x = GROUP) in;

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= n) return;
    uint item = items[i];
    for (uint kind = 0; kind < KINDS; kind++) {
        if (kind_of(item) == kind) results[i] = process(item);
    }
}
