#version 450
// run: --groups 1 --buffer 0=u32:128
// holds: 127, 126
#extension GL_KHR_memory_scope_semantics : require
layout(local_size_x = 128) in;
layout(binding = 0) buffer Out { uint data[]; };
shared uint tile[128];

void main() {
    uint i = gl_LocalInvocationID.x;
    tile[i] = i;  // against
    controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, gl_StorageSemanticsBuffer, gl_SemanticsAcquireRelease);
    // instead: barrier();
    data[i] = tile[127 - i];  // finds: race
}
