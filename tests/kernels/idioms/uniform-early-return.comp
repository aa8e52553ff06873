#version 450
// run: --groups 3 --buffer 0=u32:256:iota --push n=256
// holds: 127, 126
layout(local_size_x = 128) in;
layout(binding = 0) buffer Data { uint data[]; };
layout(push_constant) uniform Size { uint n; };
shared uint tile[128];

void main() {
    if (128 * gl_WorkGroupID.x >= n) return;
    uint i = gl_LocalInvocationID.x;
    tile[i] = data[gl_GlobalInvocationID.x];
    barrier();
    if (i >= 100) return;
    data[gl_GlobalInvocationID.x] = tile[127 - i];
}
