#version 450
// run: --groups 1 --buffer 0=u32:64:iota --buffer 1=u32:64
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint values[]; };
layout(binding = 1) writeonly buffer Out { uint steps[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    steps[i] = values[i] - values[i - 1];  // finds: out-of-bounds
    // instead: steps[i] = values[i] - values[max(i, 1) - 1];
}
