#version 450
// run: --groups 1 --buffer 0=i32:64:iota --buffer 1=i32:64
// holds: 96
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { int x[]; };
layout(binding = 1) buffer Out { int y[]; };
shared int total;

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i == 0) total = 0;
    barrier();
    atomicAdd(total, 1 << x[i]);  // finds: undefined
    // instead: atomicAdd(total, 1 << x[i] % 2);
    barrier();
    if (i == 0) atomicMax(y[0], total);  // against
}
