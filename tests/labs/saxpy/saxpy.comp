#version 450

// y = a * x + y, in place.

layout(local_size_x_id = 0) in;

layout(binding = 0) readonly buffer X { float x[]; };
layout(binding = 1) buffer Y { float y[]; };
layout(push_constant) uniform Arguments { uint n; float a; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i < n) {
        y[i] += a * x[i];
    }
}
