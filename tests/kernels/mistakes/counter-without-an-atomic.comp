#version 450
// run: --groups 2 --buffer 0=u32:128:iota --buffer 1=u32:1
// holds: 64
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Data { uint data[]; };
layout(binding = 1) buffer Count { uint count; };

void main() {
    if (data[gl_GlobalInvocationID.x] % 2 == 0) {
        count++;  // finds: race // against
        // instead: atomicAdd(count, 1);
    }
}
