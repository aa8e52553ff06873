#version 450
// The arrays in LDS assume waves of at least 32 lanes.
#extension GL_KHR_shader_subgroup_arithmetic : require

const uint LANES = 256;
layout(local_size_x = LANES) in;
layout(constant_id = 0) const uint ITEMS = 32;  // values for each lane

layout(binding = 0) readonly buffer Values { int values[]; };
layout(binding = 1) buffer Result { int sum; int minimum; int maximum; } result;  // starts as EMPTY
layout(push_constant) uniform Size { uint n; };

const int INT_MAX = 2147483647;
const int INT_MIN = -INT_MAX - 1;
const uint MAX_WAVES = LANES / 32;

shared int sums[MAX_WAVES];
shared int lows[MAX_WAVES];
shared int highs[MAX_WAVES];

void main() {
    uint tid = gl_LocalInvocationIndex;
    uint base = gl_WorkGroupID.x * (LANES * ITEMS);

    int total = 0, low = INT_MAX, high = INT_MIN;
    for (uint item = 0; item < ITEMS; item++) {
        uint index = base + item * LANES + tid;
        if (index < n) {
            int v = values[index];
            total += v;
            low = min(low, v);
            high = max(high, v);
        }
    }

    total = subgroupAdd(total);
    low = subgroupMin(low);
    high = subgroupMax(high);
    if (gl_SubgroupInvocationID == 0) {
        sums[gl_SubgroupID] = total;
        lows[gl_SubgroupID] = low;
        highs[gl_SubgroupID] = high;
    }
    barrier();

    // The first lane already holds the results of wave 0.
    if (gl_SubgroupID == 0 && gl_SubgroupInvocationID == 0) {
        for (uint w = 1; w < gl_NumSubgroups; w++) {
            total += sums[w];
            low = min(low, lows[w]);
            high = max(high, highs[w]);
        }
        atomicAdd(result.sum, total);
        atomicMin(result.minimum, low);
        atomicMax(result.maximum, high);
    }
}
