#version 450
// run: --groups 1 --buffer 0=u32:128:uninit
// holds: 0, 1, 2, 3, 4
layout(local_size_x = 128) in;
layout(binding = 0) writeonly buffer Out { uvec4 vectors[]; };
shared uvec4 tile[64];

void main() {
    uint i = gl_LocalInvocationID.x;
    if (i % 2 == 0) tile[i / 2].xy = uvec2(2 * i, 2 * i + 1);
    else tile[i / 2].zw = uvec2(2 * i, 2 * i + 1);
    barrier();
    vectors[i / 4][i % 4] = tile[i / 4][i % 4];
}
