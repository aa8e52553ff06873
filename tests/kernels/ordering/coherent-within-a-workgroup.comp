#version 450
// run: --groups 2 --buffer 0=u32:3
// holds: 42
#pragma use_vulkan_memory_model
#extension GL_KHR_memory_scope_semantics : require
layout(local_size_x = 1) in;
layout(binding = 0) workgroupcoherent buffer Mailbox { uint received, message, flag; };
// instead: layout(binding = 0) queuefamilycoherent buffer Mailbox { uint received, message, flag; };
const int ALL = gl_ScopeQueueFamily, BUFFERS = gl_StorageSemanticsBuffer;

void main() {
    if (gl_WorkGroupID.x == 0) {
        message = 42;  // against
        atomicStore(flag, 1u, ALL, BUFFERS, gl_SemanticsRelease);
    } else if (atomicLoad(flag, ALL, BUFFERS, gl_SemanticsAcquire) == 1) {
        received = message;  // finds: warning race
    }
}
