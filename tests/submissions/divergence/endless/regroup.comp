#version 450
// Its loop over the kinds never advances.

#include "kinds.glsl"

const uint GROUP = 256;
layout(local_size_x = GROUP) in;

shared uint sizes[KINDS];
shared uint lists[KINDS][GROUP];

void main() {
    uint i = gl_GlobalInvocationID.x, local = gl_LocalInvocationIndex;
    if (local < KINDS) sizes[local] = 0;
    barrier();
    if (i < n) {
        uint kind = kind_of(items[i]);
        lists[kind][atomicAdd(sizes[kind], 1)] = i;
    }
    barrier();
    for (uint kind = 0; kind < KINDS; kind + 1) {
        if (kind > 0 && local < sizes[kind]) results[lists[kind][local]] = process(items[lists[kind][local]]);
    }
}
