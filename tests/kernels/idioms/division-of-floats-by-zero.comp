#version 450
// This follows IEEE 754, and gives an infinity or a NaN.
// run: --groups 1 --buffer 0=f32:64:iota --buffer 1=f32:64
// holds: 2.0, 0.0
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { float x[]; };
layout(binding = 1) buffer Out { float y[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    y[i] = float(isinf(1.0 / x[i])) + float(isnan(x[i] / x[i]));
}
