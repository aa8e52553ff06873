#version 450
// run: --groups 1 --buffer 0=i32:64:iota --buffer 1=i32:64
// holds: 8, 9, 0
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { int x[]; };
layout(binding = 1) buffer Out { int y[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    y[i] = (x[i] - 2) % 10;  // finds: undefined  // against
    // instead: y[i] = (x[i] - 2 + 10) % 10;
}
