#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
// The sum, minimum and maximum of n values. The host starts a workgroup for each 256 * ITEMS of them.
// A wave may have 4, 8, 16, 32 or 64 lanes.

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

// BEGIN SOLUTION
// The wave size is not a constant of the shader, so there is room for the narrowest.
shared ivec3 of_wave[LANES / 4];

ivec3 across_wave(ivec3 summary) {
    return ivec3(subgroupAdd(summary.x), subgroupMin(summary.y), subgroupMax(summary.z));
}
// STARTER
// // TODO: declare what the workgroup shares.
// END SOLUTION

void main() {
    uint first = gl_WorkGroupID.x * LANES * ITEMS + gl_LocalInvocationID.x;
    ivec3 summary = EMPTY;
    for (uint i = first; i < min(first + LANES * ITEMS, n); i += LANES) {
        summary = combine(summary, ivec3(values[i]));
    }

    // BEGIN SOLUTION
    summary = across_wave(summary);
    if (subgroupElect()) {
        of_wave[gl_SubgroupID] = summary;
    }
    barrier();

    if (gl_SubgroupID == 0) {
        // With waves of 64 there are 4 summaries for 64 lanes, and with waves of 8 there are 32 for 8.
        summary = EMPTY;
        for (uint wave = gl_SubgroupInvocationID; wave < gl_NumSubgroups; wave += gl_SubgroupSize) {
            summary = combine(summary, of_wave[wave]);
        }
        summary = across_wave(summary);
        if (subgroupElect()) {
            add_to_result(summary);
        }
    }
    // STARTER
    // // TODO: this is right, but all 256 lanes go to the result. Let one go for the workgroup.
    // add_to_result(summary);
    // END SOLUTION
}
