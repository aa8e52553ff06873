#version 450
// With no atomics: an item's place is the number of keys below its own.

#include "kinds.glsl"

const uint GROUP = 256;
layout(local_size_x = GROUP) in;

shared uint keys[GROUP];
shared uint order[GROUP];

void main() {
    uint i = gl_GlobalInvocationID.x, local = gl_LocalInvocationIndex;
    uint key = (i < n ? kind_of(items[i]) : KINDS) * GROUP + local;
    keys[local] = key;
    barrier();
    uint place = 0;
    for (uint other = 0; other < GROUP; other++) {
        if (keys[other] < key) place++;
    }
    order[place] = i;
    barrier();
    if (order[local] < n) results[order[local]] = process(items[order[local]]);
}
