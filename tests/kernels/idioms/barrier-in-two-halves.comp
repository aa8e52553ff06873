#version 450
// run: --groups 1 --buffer 0=u32:128
// holds: 127, 126
#pragma use_vulkan_memory_model
#extension GL_KHR_memory_scope_semantics : require
layout(local_size_x = 128) in;
layout(binding = 0) buffer Out { uint data[]; };
shared uint tile[128];

void main() {
    uint i = gl_LocalInvocationID.x;
    tile[i] = i;
    controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, gl_StorageSemanticsShared, gl_SemanticsRelease);
    memoryBarrier(gl_ScopeWorkgroup, gl_StorageSemanticsShared, gl_SemanticsAcquire);
    uint mirrored = tile[127 - i];
    memoryBarrier(gl_ScopeWorkgroup, gl_StorageSemanticsShared, gl_SemanticsRelease);
    controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, gl_StorageSemanticsShared, gl_SemanticsAcquire);
    tile[i] = mirrored;
    data[i] = tile[i];
}
