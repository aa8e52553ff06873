#version 450
// run: --groups 1 --buffer 0=f32:64:iota --buffer 1=f32:64
// holds: 0.0, 0.0, 0.0, 1.0
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { float x[]; };
layout(binding = 1) buffer Out { float y[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    uint bin = uint(x[i] - 2.0);  // finds: undefined
    // instead: uint bin = uint(max(x[i] - 2.0, 0.0));
    y[i] = float(bin);  // against
}
