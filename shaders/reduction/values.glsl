// What the three demonstrations share: their buffers, and each lane's own part of the work.

const uint LANES = 256;
layout(local_size_x = LANES) in;
layout(constant_id = 0) const uint ITEMS = 1;  // values for each lane

layout(binding = 0) readonly buffer Values { int values[]; };
layout(binding = 1) buffer Result { int sum; int minimum; int maximum; } result;
layout(push_constant) uniform Size { uint n; };

// A summary is a sum, a minimum and a maximum. That of no values changes nothing that it is combined with.
const ivec3 EMPTY = ivec3(0, 0x7fffffff, 0x80000000);

ivec3 combine(ivec3 a, ivec3 b) {
    return ivec3(a.x + b.x, min(a.y, b.y), max(a.z, b.z));
}

// A lane's values lie LANES apart, so that a wave reads neighbouring addresses.
ivec3 summary_of_lane() {
    uint first = gl_WorkGroupID.x * LANES * ITEMS + gl_LocalInvocationID.x;
    ivec3 summary = EMPTY;
    for (uint i = first; i < min(first + LANES * ITEMS, n); i += LANES) {
        summary = combine(summary, ivec3(values[i]));
    }
    return summary;
}

void add_to_result(ivec3 summary) {
    atomicAdd(result.sum, summary.x);
    atomicMin(result.minimum, summary.y);
    atomicMax(result.maximum, summary.z);
}
