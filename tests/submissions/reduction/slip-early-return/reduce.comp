#version 450
// Lanes that have no value return before the barriers.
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

shared ivec3 level1[64];  // 256 lanes in waves of at least 4
shared ivec3 level2[16];  // those 64 summaries in waves of at least 4

ivec3 reduceWave(ivec3 s) {
    s.x = subgroupAdd(s.x);
    s.y = subgroupMin(s.y);
    s.z = subgroupMax(s.z);
    return s;
}

ivec3 reduceOwnValues() {
    uint begin = gl_WorkGroupID.x * LANES * ITEMS;
    uint end = min(begin + LANES * ITEMS, n);
    ivec3 s = EMPTY;
    for (uint i = begin + gl_LocalInvocationID.x; i < end; i += LANES)
        s = combine(s, ivec3(values[i]));
    return s;
}

void main() {
    if (gl_WorkGroupID.x * LANES * ITEMS + gl_LocalInvocationID.x >= n) return;

    uint lane = gl_SubgroupID * gl_SubgroupSize + gl_SubgroupInvocationID;
    uint count1 = gl_NumSubgroups;
    uint count2 = (count1 + gl_SubgroupSize - 1) / gl_SubgroupSize;

    ivec3 s = reduceWave(reduceOwnValues());
    if (subgroupElect()) level1[gl_SubgroupID] = s;
    barrier();

    if (gl_SubgroupID < count2) {
        s = reduceWave(lane < count1 ? level1[lane] : EMPTY);
        if (subgroupElect()) level2[gl_SubgroupID] = s;
    }
    barrier();

    if (lane != 0) return;
    for (uint j = 1; j < count2; j++) s = combine(s, level2[j]);
    add_to_result(s);
}
