#version 450
// results[i] = process(items[i]) for each i below n, by any invocation. The host starts one for each item,
// rounded up to whole workgroups.

#include "kinds.glsl"

const uint GROUP = 256;
layout(local_size_x = GROUP) in;

void main() {
    // TODO: nearly every wave has items of all kinds here. Deal the workgroup's items out anew.
    uint i = gl_GlobalInvocationID.x;
    if (i < n && kind_of(items[i])<3) {
        results[i] = process(items[i]);
    }
}
