#version 450
// Each workgroup scans one tile of x into y, and writes the tile's sum to totals.

const uint TILE = 256;
layout(local_size_x = TILE) in;

layout(binding = 0) readonly buffer X { uint x[]; };
layout(binding = 1) writeonly buffer Y { uint y[]; };
layout(binding = 2) writeonly buffer Totals { uint totals[]; };
layout(push_constant) uniform Size { uint n; };

shared uint tile[TILE];

void main() {
    uint i = gl_GlobalInvocationID.x;
    uint slot = gl_LocalInvocationID.x;

    // Invocations past the end add zero. They must not return, since all have to reach each barrier.
    uint sum = i < n ? x[i] : 0;

    // BEGIN SOLUTION
    // After each step, sum covers the 2 * stride elements that end at this slot.
    for (uint stride = 1; stride < TILE; stride *= 2) {
        tile[slot] = sum;
        barrier();  // Every sum is written before any is read.
        if (slot >= stride) {
            sum += tile[slot - stride];
        }
        barrier();  // Every sum is read before the next step overwrites it.
    }
    // STARTER
    // // TODO: add to sum every earlier element of this tile. Share sums through tile[].
    // END SOLUTION

    if (i < n) {
        y[i] = sum;
    }
    if (slot == TILE - 1) {
        totals[gl_WorkGroupID.x] = sum;
    }
}
