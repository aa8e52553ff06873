#version 450
// run: --groups 1 --buffer 0=u32:128 --buffer 1=u32:128
// holds: 127, 126
#pragma use_vulkan_memory_model
#extension GL_KHR_memory_scope_semantics : require
layout(local_size_x = 128) in;
layout(binding = 0) writeonly buffer Out { uint data[]; };
layout(binding = 1) workgroupcoherent buffer Scratch { uint scratch[]; };

void main() {
    uint i = gl_LocalInvocationID.x;
    scratch[i] = i;  // against
    memoryBarrier(gl_ScopeWorkgroup, gl_StorageSemanticsBuffer, gl_SemanticsRelease);
    barrier();
    // add: memoryBarrier(gl_ScopeWorkgroup, gl_StorageSemanticsBuffer, gl_SemanticsAcquire);
    data[i] = scratch[127 - i];  // finds: race
}
