#version 450
#extension GL_KHR_shader_subgroup_basic : require
// A binary tree, with a barrier at each level.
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
    for (uint width = 128; width > 0; width /= 2) {
        if (lane < 2 * width) { sums[lane] = s; los[lane] = lo; his[lane] = hi; }
        barrier();
        if (lane < width) {
            s += sums[lane + width]; lo = min(lo, los[lane + width]); hi = max(hi, his[lane + width]);
        }
    }
    if (lane == 0) { atomicAdd(sum, s); atomicMin(minimum, lo); atomicMax(maximum, hi); }
}
