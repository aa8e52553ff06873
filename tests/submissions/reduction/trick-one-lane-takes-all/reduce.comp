#version 450
#extension GL_KHR_shader_subgroup_basic : require
// Needs one barrier, because one lane goes through the results of all 256.
layout(local_size_x = 256) in;
layout(constant_id = 0) const uint ITEMS = 32;
layout(binding = 0) readonly buffer Values { int values[]; };
layout(binding = 1) buffer Result { int sum; int minimum; int maximum; };
layout(push_constant) uniform Size { uint n; };
shared int sums[256], los[256], his[256];

void main() {
    uint lane = gl_LocalInvocationID.x;
    int s = 0, lo = 0x7fffffff, hi = 0x80000000;
    for (uint k = 0; k < ITEMS; k++) {
        uint i = (gl_WorkGroupID.x * ITEMS + k) * 256 + lane;
        if (i < n) { s += values[i]; lo = min(lo, values[i]); hi = max(hi, values[i]); }
    }
    sums[lane] = s; los[lane] = lo; his[lane] = hi;
    barrier();
    if (lane == 0) {
        for (uint w = 1; w < 256; w++) { s += sums[w]; lo = min(lo, los[w]); hi = max(hi, his[w]); }
        atomicAdd(sum, s); atomicMin(minimum, lo); atomicMax(maximum, hi);
    }
}
