#version 450
// A tree in LDS: at each level, the lower half of the lanes takes in the upper half. Only one lane of
// a workgroup goes to the result, but each level needs a barrier, and ever fewer lanes have work.

#include "values.glsl"

// Three arrays and not one of ivec3, so that neighbouring lanes use neighbouring banks.
shared int sums[LANES], minima[LANES], maxima[LANES];

void main() {
    uint lane = gl_LocalInvocationID.x;
    ivec3 summary = summary_of_lane();
    for (uint width = LANES / 2; width > 0; width /= 2) {
        // Each level has its own part of the arrays, so none overwrites what the last still reads.
        if (lane >= width && lane < 2 * width) {
            sums[lane] = summary.x;
            minima[lane] = summary.y;
            maxima[lane] = summary.z;
        }
        barrier();
        if (lane < width) {
            summary = combine(summary, ivec3(sums[lane + width], minima[lane + width], maxima[lane + width]));
        }
    }
    if (lane == 0) {
        add_to_result(summary);
    }
}
