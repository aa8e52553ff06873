#version 450
// Combines within each wave, but one lane of every wave still goes to the result.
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

void main() {
    uint first = gl_WorkGroupID.x * LANES * ITEMS + gl_LocalInvocationID.x;
    ivec3 summary = EMPTY;
    for (uint i = first; i < min(first + LANES * ITEMS, n); i += LANES) {
        summary = combine(summary, ivec3(values[i]));
    }

    summary = ivec3(subgroupAdd(summary.x), subgroupMin(summary.y), subgroupMax(summary.z));
    if (subgroupElect()) {
        add_to_result(summary);
    }
}
