#version 450
layout(local_size_x_id = 0) in;
layout(binding = 0) readonly buffer A { float a[]; };
layout(binding = 1) readonly buffer B { float b[]; };
layout(binding = 2) writeonly buffer C { float c[]; };
layout(push_constant) uniform Size { uint n; };
void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= n) return;
    c[i] = a[i];
    if (i > 0) c[i - 1] = a[i - 1] + b[i - 1];
    if (i == n - 1) c[i] = a[i] + b[i];
}
