#version 450
// Reads a buffer once, as fast as its memory allows. Each invocation adds up 32 vectors and writes
// one word, so every byte counts in the result, and stores are under 1% of the traffic.

const uint LANES = 256;
const uint LOADS = 32;

layout(local_size_x = LANES) in;

layout(binding = 0) readonly buffer Data { uvec4 data[]; };
layout(binding = 1) writeonly buffer Sums { uint sums[]; };

void main() {
    // In each step, a workgroup reads 4 KiB of consecutive addresses.
    uint first = gl_WorkGroupID.x * LANES * LOADS + gl_LocalInvocationID.x;
    uvec4 sum = uvec4(0);
    for (uint load = 0; load < LOADS; load++) {
        sum += data[first + load * LANES];
    }
    sums[gl_GlobalInvocationID.x] = sum.x + sum.y + sum.z + sum.w;
}
