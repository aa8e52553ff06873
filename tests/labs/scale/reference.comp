#version 450
layout(local_size_x_id = 0) in;
layout(binding = 0) readonly buffer X { uint x[]; };
layout(binding = 1) writeonly buffer Y { uint y[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i < x.length()) {
        y[i] = x[i] + x[i] + x[i];
    }
}
