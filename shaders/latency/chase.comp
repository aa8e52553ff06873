#version 450
#extension GL_EXT_control_flow_attributes : require
// A pointer chase through a buffer: each load gives the address of the next, so none can overlap.
// 32 lanes read a line of 128 bytes together. One lane alone would fill only a part of the line,
// and on AMD it would go through the scalar cache.

layout(local_size_x = 256) in;
layout(constant_id = 0) const uint SPREAD = 1;  // the chase uses one line in every SPREAD

layout(binding = 0) readonly buffer Cycle { uint next[]; };
layout(binding = 1) buffer Places { uint places[]; };  // a run goes on from where the last one stopped
layout(binding = 2) writeonly buffer Sums { uint sums[]; };
layout(push_constant) uniform Size { uint lines; uint steps; };

// Lines at one offset of each page would all compete for a few sets of the cache.
uint first_word(uint line) {
    return 32 * (line * SPREAD + (line * 0x9e3779b1u >> 16) % SPREAD);
}

void main() {
    uint lane = gl_LocalInvocationID.x;

    // All lanes first read every 32 bytes of the footprint. The caches then hold as much as fits.
    uint sum = 0;
    for (uint start = lane; start < 4 * lines; start += 8 * 256) {
        [[unroll]] for (uint i = 0; i < 8; i++) {
            uint quarter = min(start + i * 256, 4 * lines - 1);
            sum += next[first_word(quarter / 4) + quarter % 4 * 8];
        }
    }
    sums[32 + lane] = sum;
    barrier();

    if (lane < 32) {
        uint at = places[lane];
        sum = 0;
        for (uint step = 0; step < steps; step += 8) {
            // Unrolled, so that the loop itself adds little to the time of a load.
            [[unroll]] for (uint i = 0; i < 8; i++) {
                at = next[at];
                sum += at;
            }
        }
        places[lane] = at;
        sums[lane] = sum;
    }
}
