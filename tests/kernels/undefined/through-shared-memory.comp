#version 450
// run: --groups 1 --buffer 0=i32:64:iota --buffer 1=i32:64
// holds: 0, 0, 0, 1
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { int x[]; };
layout(binding = 1) buffer Out { int y[]; };
shared int tile[64];

void main() {
    uint i = gl_GlobalInvocationID.x;
    tile[i] = 60 / x[i];  // finds: undefined
    // instead: tile[i] = 60 / max(x[i], 1);
    barrier();
    y[i] = tile[63 - i];  // against
}
