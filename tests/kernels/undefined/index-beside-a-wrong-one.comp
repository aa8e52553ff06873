#version 450
// One lane's index is undefined, which does not excuse the lanes whose index is too large.
// run: --groups 1 --buffer 0=i32:64:iota --buffer 1=i32:64
// holds: 0, 1, 2
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { int x[]; };
layout(binding = 1) buffer Out { int y[]; };

void main() {
    int i = int(gl_GlobalInvocationID.x);
    int k;
    // instead: int k = 0;
    if (i > 0) k = 2 * i;
    // instead: if (i > 0) k = i;
    int from = k;  // finds: uninitialized
    y[i] = x[from];  // finds: out-of-bounds  // against
}
