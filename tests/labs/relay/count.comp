#version 450
#extension GL_KHR_shader_subgroup_basic : require

layout(local_size_x = 64) in;
layout(constant_id = 0) const uint STEP = 1;

layout(binding = 0) buffer Counts { uint counts[]; };

void main() {
    counts[gl_GlobalInvocationID.x] += STEP * gl_SubgroupSize;
}
