#version 450
// The loop seems to be endless and out of bounds, but those are only symptoms.
// run: --groups 1 --buffer 0=i32:64:iota --buffer 1=i32:64 --step-limit 100000
// holds: 6, 6
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { int x[]; };
layout(binding = 1) buffer Out { int y[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    int sum = 0;
    for (int k; k < 4; k++) {  // finds: uninitialized  // against
        // instead: for (int k = 0; k < 4; k++) {
        sum += x[k];
    }
    y[i] = sum;
}
