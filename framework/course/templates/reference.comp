#version 450
// Gives the expected output. It is never timed, so keep it plain.

layout(local_size_x = 256) in;

layout(binding = 0) readonly buffer X { float x[]; };
layout(binding = 1) writeonly buffer Y { float y[]; };
layout(push_constant) uniform Size { uint n; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= n) {
        return;
    }
    float sum = 0.0;
    for (int offset = -1; offset <= 1; offset++) {
        sum += x[clamp(int(i) + offset, 0, int(n) - 1)];
    }
    y[i] = sum / 3.0;
}
