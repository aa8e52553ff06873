#version 450
// The order of the atomics changes with the wave size, and that is no mistake.
// run: --groups 1 --buffer 0=u32:129 --cross-check
// holds: 128
layout(local_size_x = 64) in;
layout(binding = 0) buffer List { uint count; uint items[]; };

void main() {
    for (uint k = 0; k < 2; k++) {
        items[atomicAdd(count, 1)] = gl_LocalInvocationID.x;
    }
}
