#version 450
// An atomic that releases is no fence for the next one.
// run: --groups 2 --buffer 0=u32:4
// holds: 42
#pragma use_vulkan_memory_model
#extension GL_KHR_memory_scope_semantics : require
layout(local_size_x = 128) in;
layout(binding = 0) queuefamilycoherent buffer Mailbox { uint received, message, flag, other; };

void main() {
    uint i = gl_LocalInvocationID.x;
    if (i != 0) return;
    if (gl_WorkGroupID.x == 0) {
        message = 42;  // against
        atomicStore(other, 1u, gl_ScopeQueueFamily, gl_StorageSemanticsBuffer, gl_SemanticsRelease);
        atomicStore(flag, 1u, gl_ScopeQueueFamily, 0, 0);
        // instead: atomicStore(flag, 1u, gl_ScopeQueueFamily, gl_StorageSemanticsBuffer, gl_SemanticsRelease);
    } else {
        while (atomicLoad(flag, gl_ScopeQueueFamily, gl_StorageSemanticsBuffer, gl_SemanticsAcquire) == 0) {}
        received = message;  // finds: race
    }
}
