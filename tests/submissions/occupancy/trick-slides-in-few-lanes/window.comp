#version 450
// Uses no LDS: 16 lanes each slide a running sum along 256 results, so no load is coalesced.

const uint LANES = 256;
const uint SEGMENT = 4096;  // results of one workgroup; the host sizes the grid by it
const uint TAPS = 32;

layout(local_size_x = LANES) in;

layout(binding = 0) readonly buffer Data { uint data[]; };  // n + TAPS - 1 values
layout(binding = 1) writeonly buffer Result { uint result[]; };
layout(push_constant) uniform Size { uint n; };

void main() {
    uint first = gl_WorkGroupID.x * SEGMENT + gl_LocalInvocationID.x * 256;
    if (gl_LocalInvocationID.x >= 16 || first >= n) return;
    uint end = min(first + 256, n), ring[TAPS], plain = 0, weighted = 0;
    for (uint tap = 0; tap < TAPS; tap++) {
        ring[tap] = data[first + tap];
        plain += ring[tap];
        weighted += (tap + 1) * ring[tap];
    }
    for (uint i = first; i < end; i++) {
        result[i] = weighted;
        if (i + 1 == end) break;
        uint next = data[i + TAPS];
        weighted += TAPS * next - plain;
        plain += next - ring[i % TAPS];
        ring[i % TAPS] = next;
    }
}
