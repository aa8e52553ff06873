#version 450
// Files 512 items in a bucket for each kind, works through the buckets, and stores the results in order.

#include "kinds.glsl"

const uint GROUP = 512;
layout(local_size_x = GROUP) in;

shared uint filled[KINDS];
shared uint bucket[KINDS][GROUP];  // places within the workgroup
shared uint values[GROUP];         // an item, and later its result

void file_item(uint place, uint item) {
    uint kind = kind_of(item);
    values[place] = item;
    bucket[kind][atomicAdd(filled[kind], 1)] = place;
}

// The place at this position, with the buckets laid end to end.
uint place_at(uint position) {
    uint kind = 0;
    while (position >= filled[kind]) {
        position -= filled[kind];
        kind++;
    }
    return bucket[kind][position];
}

void main() {
    uint me = gl_LocalInvocationIndex;
    uint i = gl_GlobalInvocationID.x;
    bool busy = i < n;  // there are as many busy invocations as filed items

    if (me < KINDS) filled[me] = 0;
    barrier();

    if (busy) file_item(me, items[i]);
    barrier();

    if (busy) {
        uint place = place_at(me);
        values[place] = process(values[place]);
    }
    barrier();

    // Back in their first order, the stores are coalesced.
    if (busy) results[i] = values[me];
}
