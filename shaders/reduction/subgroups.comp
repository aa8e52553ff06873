#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
// The lanes of a wave combine their registers directly, with no LDS and no barrier. That reaches no
// further than the wave, so every wave goes to the result: the narrower the waves, the more atomics.

#include "values.glsl"

void main() {
    ivec3 summary = summary_of_lane();
    summary = ivec3(subgroupAdd(summary.x), subgroupMin(summary.y), subgroupMax(summary.z));
    if (subgroupElect()) {
        add_to_result(summary);
    }
}
