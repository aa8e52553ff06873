#version 450
// run: --groups 1 --buffer 0=u32:64
layout(local_size_x = 64) in;
layout(binding = 0) writeonly buffer Out { uint data[]; };
shared uvec4 tile[64];

void main() {
    uint i = gl_LocalInvocationID.x;
    tile[i].xy = uvec2(i, i + 1);
    barrier();
    uvec2 pair = tile[i].wx;  // finds: uninitialized
    // instead: uvec2 pair = tile[i].yx;
    data[i] = pair.x + pair.y;
}
