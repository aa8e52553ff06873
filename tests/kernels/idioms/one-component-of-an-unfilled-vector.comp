#version 450
// run: --groups 1 --buffer 0=u32:128
// holds: 3, 1, 7, 5
layout(local_size_x = 128) in;
layout(binding = 0) writeonly buffer Out { uint data[]; };
shared uvec4 tile[128];

void main() {
    uint i = gl_LocalInvocationID.x;
    tile[i].xy = uvec2(i, i + 1);
    barrier();
    uvec2 pair = tile[i ^ 1].xy;
    data[i] = pair.x + pair.y;
}
