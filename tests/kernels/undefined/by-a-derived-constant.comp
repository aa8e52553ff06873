#version 450
// A constant that is made from a specialization constant must not lend its line to its users.
// run: --groups 1 --buffer 0=i32:64:iota --buffer 1=i32:64
// holds: 15, 0, 1
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { int x[]; };
layout(binding = 1) buffer Out { int y[]; };
layout(constant_id = 0) const int SIZE = 32;
const int HALF = SIZE / 2;

void main() {
    uint i = gl_GlobalInvocationID.x;
    int left = x[i] - 1;
    // add: left += HALF;
    y[i] = left % HALF;  // finds: undefined  // against
}
