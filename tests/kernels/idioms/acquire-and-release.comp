#version 450
// run: --groups 2 --buffer 0=u32:3
// holds: 1, 42, 42
#pragma use_vulkan_memory_model
#extension GL_KHR_memory_scope_semantics : require
layout(local_size_x = 64) in;
layout(binding = 0) queuefamilycoherent buffer Mailbox { uint flag, message, received; };

void main() {
    if (gl_GlobalInvocationID.x == 0) {
        message = 42;
        atomicStore(flag, 1u, gl_ScopeQueueFamily, gl_StorageSemanticsBuffer, gl_SemanticsRelease);
    } else if (gl_GlobalInvocationID.x == 64) {
        if (atomicLoad(flag, gl_ScopeQueueFamily, gl_StorageSemanticsBuffer, gl_SemanticsAcquire) == 1) {
            received = message;
        }
    }
}
