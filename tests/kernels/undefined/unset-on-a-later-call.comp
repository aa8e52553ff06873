#version 450
// A variable does not keep its value from one call to the next.
// run: --groups 1 --buffer 0=i32:64:iota --buffer 1=i32:64
// holds: 6, 6
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { int x[]; };
layout(binding = 1) buffer Out { int y[]; };

int pick(int k) {
    int picked;
    // instead: int picked = 1;
    if (k == 0) picked = 5;
    return picked;  // finds: uninitialized
}

void main() {
    uint i = gl_GlobalInvocationID.x;
    for (int k = 0; k < 2; k++) y[i] += pick(k);  // against
}
