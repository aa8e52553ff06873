#version 450
// The flat roof: next to no traffic, and FMAs that are always ready to issue. Too few chains wait for each other's
// results, too many spill their registers, and too short a turn pays for the loop.

#include "chains.glsl"

layout(local_size_x_id = 0) in;

layout(binding = 0) readonly buffer Seeds { vec4 seeds[]; };
layout(binding = 1) writeonly buffer Sums { float sums[]; };

const uint SEEDS = 256;  // of each chain; they repeat, so that the CPU can check every sum

void main() {
    uint i = gl_GlobalInvocationID.x;
    [[unroll]] for (uint c = 0; c < CHAINS; c++) {
        x[c] = seeds[c * SEEDS + i % SEEDS];
    }

    run_chains();

    // Every chain reaches the output, or the compiler would drop it.
    vec4 sum = vec4(0.0);
    [[unroll]] for (uint c = 0; c < CHAINS; c++) {
        sum += x[c];
    }
    sums[i] = sum.x + sum.y + sum.z + sum.w;
}
