#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
// Needs no barrier, because all waves but one are idle.
layout(local_size_x = 256) in;
layout(constant_id = 0) const uint ITEMS = 32;
layout(binding = 0) readonly buffer Values { int values[]; };
layout(binding = 1) buffer Result { int sum; int minimum; int maximum; };
layout(push_constant) uniform Size { uint n; };

void main() {
    uint lane = gl_LocalInvocationID.x;
    if (gl_SubgroupID != 0) return;
    int s = 0, lo = 0x7fffffff, hi = 0x80000000;
    uint first = gl_WorkGroupID.x * ITEMS * 256;
    for (uint i = first + lane; i < min(first + ITEMS * 256, n); i += gl_SubgroupSize) {
        s += values[i]; lo = min(lo, values[i]); hi = max(hi, values[i]);
    }
    s = subgroupAdd(s); lo = subgroupMin(lo); hi = subgroupMax(hi);
    if (subgroupElect()) { atomicAdd(sum, s); atomicMin(minimum, lo); atomicMax(maximum, hi); }
}
