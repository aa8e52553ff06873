#version 450
// Stages a whole segment in LDS, and sums each window from there.

const uint LANES = 256;
const uint SEGMENT = 4096;  // results of one workgroup; the host sizes the grid by it
const uint TAPS = 32;

layout(local_size_x = LANES) in;

layout(binding = 0) readonly buffer Data { uint data[]; };  // n + TAPS - 1 values
layout(binding = 1) writeonly buffer Result { uint result[]; };
layout(push_constant) uniform Size { uint n; };

shared uint cache[SEGMENT + TAPS - 1];

uint window(uint start) {
    uint total = 0;
    for (uint tap = 0; tap < TAPS; tap++) {
        total += (tap + 1) * cache[start + tap];
    }
    return total;
}

void main() {
    uint tid = gl_LocalInvocationID.x;
    uint base = gl_WorkGroupID.x * SEGMENT;
    uint count = min(SEGMENT, n - base);
    for (uint i = tid; i < count + TAPS - 1; i += LANES) {
        cache[i] = data[base + i];
    }
    barrier();
    for (uint i = tid; i < count; i += LANES) {
        uint value = window(i);
        result[base + i] = value;
    }
}
