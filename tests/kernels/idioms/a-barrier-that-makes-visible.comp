#version 450
// The buffer is not coherent, so the barrier makes the writes available and visible.
// run: --groups 1 --buffer 0=u32:256
// holds: 127, 126
#pragma use_vulkan_memory_model
#extension GL_KHR_memory_scope_semantics : require
layout(local_size_x = 128) in;
layout(binding = 0) nonprivate buffer Data { uint reversed[128], given[128]; };
const int FLUSH = gl_SemanticsAcquireRelease | gl_SemanticsMakeAvailable | gl_SemanticsMakeVisible;

void main() {
    uint i = gl_LocalInvocationID.x;
    given[i] = i;
    controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, gl_StorageSemanticsBuffer, FLUSH);
    reversed[i] = given[127 - i];
}
