#version 450
// Gives the expected output: one invocation keeps a running sum, which wraps at 2^32.
// Lavapipe 22 ends a loop after 65,535 turns, so the manifest keeps n below that.

layout(local_size_x = 1) in;

layout(binding = 0) readonly buffer X { uint x[]; };
layout(binding = 1) writeonly buffer Y { uint y[]; };
layout(push_constant) uniform Size { uint n; };

void main() {
    uint sum = 0;
    for (uint i = 0; i < n; i++) {
        sum += x[i];
        y[i] = sum;
    }
}
