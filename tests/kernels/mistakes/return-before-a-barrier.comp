#version 450
// run: --groups 1 --buffer 0=u32:100:iota --push n=100
layout(local_size_x = 128) in;
layout(binding = 0) buffer Data { uint data[]; };
layout(push_constant) uniform Size { uint n; };
shared uint tile[128];

void main() {
    uint i = gl_LocalInvocationID.x;
    if (i >= n) return;  // against
    // instead:
    if (i < n) tile[i] = data[i];
    barrier();  // finds: divergent-barrier
    if (i < n) data[i] = tile[n - 1 - i];
}
