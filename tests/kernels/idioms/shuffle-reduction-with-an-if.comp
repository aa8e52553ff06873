#version 450
// The upper lanes branch on an undefined value, but only to choose among values that nobody uses.
// run: --groups 1 --buffer 0=i32:128:iota --buffer 1=i32:2
// holds: 127, 127
#extension GL_KHR_shader_subgroup_shuffle_relative : require
layout(local_size_x = 128) in;
layout(binding = 0) readonly buffer In { int x[]; };
layout(binding = 1) buffer Out { int most, place; };

void main() {
    int at = int(gl_GlobalInvocationID.x);
    int best = x[at];
    for (uint step = gl_SubgroupSize / 2; step > 0; step /= 2) {
        int other = subgroupShuffleDown(best, step);
        int other_at = subgroupShuffleDown(at, step);
        if (other > best) {
            best = other;
            at = other_at;
        }
    }
    if (gl_SubgroupInvocationID == 0) {
        atomicMax(most, best);
        atomicMax(place, at);
    }
}
