#version 450
// result[i] is a weighted sum of the TAPS values from data[i] on, for each i below n. Neighbouring
// windows share almost all their values, so a workgroup reads its SEGMENT of them through LDS.

const uint LANES = 256;
const uint SEGMENT = 1024;  // results of one workgroup; the host sizes the grid by it
const uint TAPS = 32;

layout(local_size_x = LANES) in;

layout(binding = 0) readonly buffer Data { uint data[]; };  // n + TAPS - 1 values
layout(binding = 1) writeonly buffer Result { uint result[]; };
layout(push_constant) uniform Size { uint n; };

// TODO: with this much LDS, only three workgroups fit a compute unit.
shared uint staged[SEGMENT + TAPS - 1];

uint window(uint start) {
    uint sum = 0;
    for (uint tap = 0; tap < TAPS; tap++) {
        sum += (tap + 1) * staged[start + tap];
    }
    return sum;
}

void main() {
    uint lane = gl_LocalInvocationID.x;
    uint first = gl_WorkGroupID.x * SEGMENT;
    uint count = min(SEGMENT, n - first);
    for (uint i = lane; i < count + TAPS - 1; i += LANES) {
        staged[i] = data[first + i];
    }
    barrier();
    for (uint i = lane; i < count; i += LANES) {
        result[first + i] = window(i);
    }
}
