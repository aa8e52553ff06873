#version 450
// run: --groups 1 --buffer 0=f32:64:iota --buffer 1=f32:64
// holds: 9.0, 4.0, 1.0
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { float x[]; };
layout(binding = 1) buffer Out { float y[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    float offset = x[i] - 3.0;
    y[i] = pow(offset, 2.0);  // finds: undefined  // against
    // instead: y[i] = offset * offset;
}
