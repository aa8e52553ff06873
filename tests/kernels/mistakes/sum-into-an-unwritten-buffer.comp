#version 450
// run: --groups 1 --buffer 0=u32:64:uninit
layout(local_size_x = 64) in;
layout(binding = 0) buffer Out { uint sums[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    // add: sums[i] = 0;
    for (uint k = 0; k < 4; k++) sums[i] += k;  // finds: uninitialized
}
