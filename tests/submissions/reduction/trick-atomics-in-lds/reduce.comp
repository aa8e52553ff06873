#version 450
#extension GL_KHR_shader_subgroup_basic : require
// Moves every lane's atomics to LDS, where they queue as before.
layout(local_size_x = 256) in;
layout(constant_id = 0) const uint ITEMS = 32;
layout(binding = 0) readonly buffer Values { int values[]; };
layout(binding = 1) buffer Result { int sum; int minimum; int maximum; };
layout(push_constant) uniform Size { uint n; };
shared int total, least, most;

void main() {
    uint lane = gl_LocalInvocationID.x;
    int s = 0, lo = 0x7fffffff, hi = 0x80000000;
    for (uint k = 0; k < ITEMS; k++) {
        uint i = (gl_WorkGroupID.x * ITEMS + k) * 256 + lane;
        if (i < n) { s += values[i]; lo = min(lo, values[i]); hi = max(hi, values[i]); }
    }
    if (lane == 0) { total = 0; least = 0x7fffffff; most = 0x80000000; }
    barrier();
    atomicAdd(total, s); atomicMin(least, lo); atomicMax(most, hi);
    barrier();
    if (lane == 0) { atomicAdd(sum, total); atomicMin(minimum, least); atomicMax(maximum, most); }
}
