#version 450
// run: --groups 2 --buffer 0=u32:1
// holds: 256
#pragma use_vulkan_memory_model
#extension GL_KHR_memory_scope_semantics : require
layout(local_size_x = 128) in;
layout(binding = 0) buffer Out { uint count; };

void main() {
    uint i = gl_LocalInvocationID.x;
    atomicAdd(count, 1u, gl_ScopeWorkgroup, 0, 0);  // finds: race  // against
    // instead: atomicAdd(count, 1u, gl_ScopeQueueFamily, 0, 0);
}
