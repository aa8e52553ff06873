#version 450
// Writes far past the end of shared memory.
layout(local_size_x = 8) in;
layout(binding = 0) writeonly buffer Out { uint values[]; };
shared uint slots[8];

void main() {
    uint lane = gl_LocalInvocationIndex;
    for (uint far = 0; far < 1u << 28; far += 1u << 20) {
        slots[far + lane] = lane;
    }
    barrier();
    values[lane] = slots[lane];
}
