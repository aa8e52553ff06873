#version 450
// run: --groups 1 --step-limit 200000
#extension GL_KHR_shader_subgroup_basic : require
layout(local_size_x = 64) in;

void main() {
    while (gl_LocalInvocationID.x > 0) {  // finds: step-limit
        subgroupBarrier();
    }
}
