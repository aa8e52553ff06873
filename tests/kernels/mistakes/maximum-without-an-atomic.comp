#version 450
// run: --groups 1 --buffer 0=u32:64:iota --buffer 1=u32:1
// holds: 63
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Data { uint data[]; };
layout(binding = 1) buffer Best { uint best; };

void main() {
    uint value = data[gl_GlobalInvocationID.x];
    best = max(best, value);  // finds: race // against
    // instead: atomicMax(best, value);
}
