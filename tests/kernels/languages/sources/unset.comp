#version 450
// run: --groups 1 --buffer 0=f32:64
layout(local_size_x = 64) in;
layout(binding = 0) buffer X { float x[]; };

float triple(float a) {
    float sum;
    for (int i = 0; i < 3; i++)
        sum += a;  // finds: uninitialized
    return sum;
}

void main() {
    x[gl_LocalInvocationIndex] = triple(2);  // against
}
