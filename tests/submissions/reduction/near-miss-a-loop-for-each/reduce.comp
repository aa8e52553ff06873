#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
// One lane finishes with a loop for each of the three results, which takes a few turns too many.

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

// The wave size is not a constant of the shader, so there is room for the narrowest.
shared ivec3 of_wave[LANES / 4];

ivec3 across_wave(ivec3 summary) {
    return ivec3(subgroupAdd(summary.x), subgroupMin(summary.y), subgroupMax(summary.z));
}

void main() {
    uint first = gl_WorkGroupID.x * LANES * ITEMS + gl_LocalInvocationID.x;
    ivec3 summary = EMPTY;
    for (uint i = first; i < min(first + LANES * ITEMS, n); i += LANES) {
        summary = combine(summary, ivec3(values[i]));
    }

    summary = across_wave(summary);
    if (subgroupElect()) {
        of_wave[gl_SubgroupID] = summary;
    }
    barrier();

    if (gl_LocalInvocationID.x == 0) {
        summary = EMPTY;
        for (uint wave = 0; wave < gl_NumSubgroups; wave++) summary.x += of_wave[wave].x;
        for (uint wave = 0; wave < gl_NumSubgroups; wave++) summary.y = min(summary.y, of_wave[wave].y);
        for (uint wave = 0; wave < gl_NumSubgroups; wave++) summary.z = max(summary.z, of_wave[wave].z);
        add_to_result(summary);
    }
}
