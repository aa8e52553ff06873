#version 450
// Adds to each tile of y the sum of all the tiles before it.

layout(local_size_x = 256) in;  // One tile, as in scan.comp.

// offsets[t] is the sum of tiles 0 to t, inclusive.
layout(binding = 0) readonly buffer Offsets { uint offsets[]; };
layout(binding = 1) buffer Y { uint y[]; };
layout(push_constant) uniform Size { uint n; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    uint tile = gl_WorkGroupID.x;
    if (tile > 0 && i < n) {
        y[i] += offsets[tile - 1];
    }
}
