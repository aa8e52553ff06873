#version 450
// Each wave leaves its summary in LDS, and the first wave combines them all.
#extension GL_KHR_shader_subgroup_arithmetic : require

const uint LANES = 256;
layout(local_size_x = LANES) in;
layout(constant_id = 0) const uint ITEMS = 32;  // values for each lane

layout(binding = 0) readonly buffer Values { int values[]; };
layout(binding = 1) buffer Result { int sum; int minimum; int maximum; } result;  // starts as EMPTY
layout(push_constant) uniform Size { uint n; };

// A summary is a sum, a minimum and a maximum. That of no values changes nothing that it is combined with.
const ivec3 EMPTY = ivec3(0, 0x7fffffff, 0x80000000);

ivec3 combine(ivec3 a, ivec3 b) {
    return ivec3(a.x + b.x, min(a.y, b.y), max(a.z, b.z));
}

void add_to_result(ivec3 summary) {
    atomicAdd(result.sum, summary.x);
    atomicMin(result.minimum, summary.y);
    atomicMax(result.maximum, summary.z);
}

// One entry for each wave; the smallest wave has 4 lanes.
shared ivec3 partial[LANES / 4];

ivec3 combine_wave(ivec3 s) {
    return ivec3(subgroupAdd(s.x), subgroupMin(s.y), subgroupMax(s.z));
}

void main() {
    uint first = gl_WorkGroupID.x * LANES * ITEMS + gl_LocalInvocationID.x;
    ivec3 summary = EMPTY;
    for (uint i = first; i < min(first + LANES * ITEMS, n); i += LANES) {
        summary = combine(summary, ivec3(values[i]));
    }

    summary = combine_wave(summary);
    if (subgroupElect()) {
        partial[gl_SubgroupID] = summary;
    }
    barrier();

    if (gl_SubgroupID == 0) {
        // There may be more waves than a wave has lanes.
        ivec3 total = EMPTY;
        for (uint w = gl_SubgroupInvocationID; w < gl_NumSubgroups; w += gl_SubgroupSize) {
            total = combine(total, partial[w]);
        }
        total = combine_wave(total);
        if (subgroupElect()) {
            add_to_result(total);
        }
    }
}
