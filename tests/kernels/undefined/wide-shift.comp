#version 450
// run: --groups 1 --buffer 0=u32:64:iota --buffer 1=u32:64
// holds: 0, 1, 3
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint x[]; };
layout(binding = 1) buffer Out { uint y[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    y[i] = (1u << x[i]) - 1;  // finds: undefined  // against
    // instead: y[i] = x[i] < 32 ? (1u << x[i]) - 1 : ~0u;
}
