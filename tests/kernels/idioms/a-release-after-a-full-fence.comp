#version 450
// The second fence takes nothing away from the first.
// run: --groups 1 --buffer 0=u32:256
// holds: 127, 126
#extension GL_KHR_memory_scope_semantics : require
layout(local_size_x = 128) in;
layout(binding = 0) coherent buffer Data { uint reversed[128], given[128]; };

void main() {
    uint i = gl_LocalInvocationID.x;
    given[i] = i;
    memoryBarrierBuffer();
    memoryBarrier(gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsRelease);
    barrier();
    reversed[i] = given[127 - i];
}
