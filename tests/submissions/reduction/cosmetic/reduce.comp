#version 450
// The starter with renamed variables and a shared array that is not used.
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

shared ivec3 partial[64];

void main() {
    uint start = gl_WorkGroupID.x * LANES * ITEMS + gl_LocalInvocationID.x;
    ivec3 mine = EMPTY;
    for (uint index = start; index < min(start + LANES * ITEMS, n); index += LANES) {
        mine = combine(mine, ivec3(values[index]));
    }

    // Every lane adds its own summary.
    add_to_result(mine);
}
