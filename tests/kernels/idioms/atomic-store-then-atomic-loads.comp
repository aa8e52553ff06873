#version 450
// run: --groups 2 --buffer 0=u32:256
// holds: 7, 7, 7
#pragma use_vulkan_memory_model
#extension GL_KHR_memory_scope_semantics : require
layout(local_size_x = 128) in;
layout(binding = 0) writeonly buffer Out { uint data[]; };
shared uint value;

void main() {
    if (gl_LocalInvocationID.x == 0) atomicStore(value, 7u, gl_ScopeWorkgroup, 0, 0);
    barrier();
    data[gl_GlobalInvocationID.x] = atomicLoad(value, gl_ScopeWorkgroup, 0, 0);
}
