#version 450
// Streams the segment through a ring in LDS, so that each value is loaded once.

const uint LANES = 256;
const uint SEGMENT = 4096;  // results of one workgroup; the host sizes the grid by it
const uint TAPS = 32;

layout(local_size_x = LANES) in;

layout(binding = 0) readonly buffer Data { uint data[]; };  // n + TAPS - 1 values
layout(binding = 1) writeonly buffer Result { uint result[]; };
layout(push_constant) uniform Size { uint n; };

// Three blocks are in use at a time: two are read while the next is written.
const uint RING = 4 * LANES;
shared uint ring[RING];

// Brings the segment's value at `offset` into the ring, if any window needs it.
void fetch(uint first, uint offset, uint needed) {
    if (offset < needed) {
        ring[offset % RING] = data[first + offset];
    }
}

uint weighted_sum(uint offset) {
    uint sum = 0;
    for (uint weight = 1; weight <= TAPS; weight++) {
        sum += weight * ring[offset % RING];
        offset++;
    }
    return sum;
}

void main() {
    uint lane = gl_LocalInvocationID.x;
    uint first = gl_WorkGroupID.x * SEGMENT;
    uint count = min(SEGMENT, n - first);
    uint needed = count + TAPS - 1;
    uint blocks = (count + LANES - 1) / LANES;

    fetch(first, lane, needed);
    for (uint block = 0; block < blocks; block++) {
        uint offset = block * LANES + lane;
        fetch(first, offset + LANES, needed);
        barrier();
        if (offset < count) {
            result[first + offset] = weighted_sum(offset);
        }
    }
}
