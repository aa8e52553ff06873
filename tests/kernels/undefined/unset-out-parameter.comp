#version 450
// run: --groups 1 --buffer 0=i32:64:iota --buffer 1=i32:64
// holds: 0, 1, 2
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { int x[]; };
layout(binding = 1) buffer Out { int y[]; };

void add(int term, out int sum) {
    // instead: void add(int term, inout int sum) {
    sum += term;  // finds: uninitialized
}

void main() {
    uint i = gl_GlobalInvocationID.x;
    int total = 0;
    add(x[i], total);
    y[i] = total;  // against
}
