#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
// The first workgroup starts the sum, as if it always ran first.
layout(local_size_x = 256) in;
layout(constant_id = 0) const uint ITEMS = 32;
layout(binding = 0) readonly buffer Values { int values[]; };
layout(binding = 1) buffer Result { int sum; int minimum; int maximum; };
layout(push_constant) uniform Size { uint n; };
shared int sums[64], los[64], his[64];

void main() {
    uint lane = gl_LocalInvocationID.x;
    int s = 0, lo = 0x7fffffff, hi = 0x80000000;
    for (uint k = 0; k < ITEMS; k++) {
        uint i = (gl_WorkGroupID.x * ITEMS + k) * 256 + lane;
        if (i < n) { s += values[i]; lo = min(lo, values[i]); hi = max(hi, values[i]); }
    }
    s = subgroupAdd(s); lo = subgroupMin(lo); hi = subgroupMax(hi);
    if (subgroupElect()) { sums[gl_SubgroupID] = s; los[gl_SubgroupID] = lo; his[gl_SubgroupID] = hi; }
    barrier();
    if (lane == 0) {
        for (uint w = 1; w < gl_NumSubgroups; w++) { s += sums[w]; lo = min(lo, los[w]); hi = max(hi, his[w]); }
        if (gl_WorkGroupID.x == 0) atomicExchange(sum, s); else atomicAdd(sum, s);
        atomicMin(minimum, lo); atomicMax(maximum, hi);
    }
}
