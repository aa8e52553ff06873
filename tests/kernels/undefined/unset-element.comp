#version 450
// run: --groups 1 --buffer 0=i32:64:iota --buffer 1=i32:64
// holds: 1, 1, 1, 1
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { int x[]; };
layout(binding = 1) buffer Out { int y[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    int sums[4];
    for (uint k = 0; k < 3; k++) sums[k] = 1;
    // instead: for (uint k = 0; k < 4; k++) sums[k] = 1;
    y[i] = sums[i % 4];  // finds: uninitialized  // against
}
