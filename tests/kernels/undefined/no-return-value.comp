#version 450
// run: --groups 1 --buffer 0=i32:64:iota --buffer 1=i32:64
// holds: 0, 1, 1
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { int x[]; };
layout(binding = 1) buffer Out { int y[]; };

int sign_of(int value) {
    if (value > 0) return 1;
    // add: return 0;
}  // finds: undefined

void main() {
    uint i = gl_GlobalInvocationID.x;
    y[i] = sign_of(x[i]);  // against
}
