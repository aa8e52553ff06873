#version 450
// run: --groups 2 --buffer 0=u32:128:iota --buffer 1=u32:128 --push n=128
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint values[]; };
layout(binding = 1) writeonly buffer Out { uint sums[]; };
layout(push_constant) uniform Size { uint n; };
shared uint tile[65];

void main() {
    uint i = gl_LocalInvocationID.x, at = gl_GlobalInvocationID.x;
    tile[i] = values[at];
    if (i == 63 && at + 1 < n) tile[64] = values[at + 1];
    // instead: if (i == 63) tile[64] = at + 1 < n ? values[at + 1] : 0;
    barrier();
    sums[at] = tile[i] + tile[i + 1];  // finds: uninitialized
}
