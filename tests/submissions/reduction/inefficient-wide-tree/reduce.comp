#version 450
#extension GL_KHR_shader_subgroup_basic : require
// No subgroup operation: a tree of two levels, each 16 wide.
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
    if (lane < 16) {
        for (uint j = lane + 16; j < 256; j += 16) {
            s += sums[j]; lo = min(lo, los[j]); hi = max(hi, his[j]);
        }
        sums[lane] = s; los[lane] = lo; his[lane] = hi;
    }
    barrier();
    if (lane == 0) {
        for (uint w = 1; w < 16; w++) { s += sums[w]; lo = min(lo, los[w]); hi = max(hi, his[w]); }
        atomicAdd(sum, s); atomicMin(minimum, lo); atomicMax(maximum, hi);
    }
}
