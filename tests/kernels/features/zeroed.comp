#version 450
// run: --groups 3 --buffer 0=u32:6
// holds: 64, 5, 64, 5, 64, 5
// Each workgroup starts with zeros, whatever the one before it has left.
#extension GL_EXT_null_initializer : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer X { uvec2 x[]; };
shared uint count = {};
shared uint cells[64] = {};

void main() {
    atomicAdd(count, 1);
    cells[gl_LocalInvocationIndex] += 5;
    barrier();
    if (gl_LocalInvocationIndex == 0)
        x[gl_WorkGroupID.x] = uvec2(count, cells[63]);  // total: shared_store_requests=3/6
}
