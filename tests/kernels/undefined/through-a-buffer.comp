#version 450
// The index that comes back from the buffer is out of bounds, but that is only a symptom.
// run: --groups 1 --buffer 0=i32:64:iota --buffer 1=i32:64
// holds: 63, 0
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { int x[]; };
layout(binding = 1) buffer Out { int y[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    y[i] = (x[i] - 1) % 64 - 100 * int(i == 0);  // finds: undefined  // against
    // instead: y[i] = (x[i] + 63) % 64;
    y[i] = x[y[i]];
}
