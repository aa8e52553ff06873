#version 450
// What follows from the index, out of bounds or racing, is only its symptom.
// run: --groups 1 --buffer 0=i32:64:iota --buffer 1=i32:64
// holds: 60, 30, 20
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { int x[]; };
layout(binding = 1) buffer Out { int y[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    int at;
    // instead: int at = 2 - x[i];
    if (x[i] > 2) at = x[i];
    int found = x[at];  // finds: uninitialized  // against
    y[found] = 60 / (found + 1);
}
