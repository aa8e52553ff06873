#version 450
// run: --groups 1 --buffer 0=f32:64:iota --buffer 1=f32:64
// holds: 3.0, 6.0
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { float x[]; };
layout(binding = 1) buffer Out { float y[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    float sum;
    // instead: float sum = 0.0;
    for (uint k = 0; k < 3; k++) {
        sum += x[(i + k) % 64];  // finds: uninitialized
    }
    y[i] = sum;  // against
}
