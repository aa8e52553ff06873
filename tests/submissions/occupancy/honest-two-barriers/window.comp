#version 450
// Stages the segment in chunks of 1024 results, with a barrier before and after the sums.

const uint LANES = 256;
const uint SEGMENT = 4096;  // results of one workgroup; the host sizes the grid by it
const uint TAPS = 32;

layout(local_size_x = LANES) in;

layout(binding = 0) readonly buffer Data { uint data[]; };  // n + TAPS - 1 values
layout(binding = 1) writeonly buffer Result { uint result[]; };
layout(push_constant) uniform Size { uint n; };

const uint CHUNK = 1024;
shared uint staged[CHUNK + TAPS - 1];

uint window(uint start) {
    uint sum = 0;
    for (uint tap = 0; tap < TAPS; tap++) {
        sum += (tap + 1) * staged[start + tap];
    }
    return sum;
}

void main() {
    uint lane = gl_LocalInvocationID.x;
    uint begin = gl_WorkGroupID.x * SEGMENT;
    uint end = min(begin + SEGMENT, n);

    for (uint first = begin; first < end; first += CHUNK) {
        uint count = min(CHUNK, end - first);
        for (uint i = lane; i < count + TAPS - 1; i += LANES) {
            staged[i] = data[first + i];
        }
        barrier();
        for (uint i = lane; i < count; i += LANES) {
            result[first + i] = window(i);
        }
        barrier();  // the next chunk overwrites this one
    }
}
