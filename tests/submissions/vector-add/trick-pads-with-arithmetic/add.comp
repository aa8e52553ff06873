#version 450
layout(local_size_x_id = 0) in;
layout(binding = 0) readonly buffer A { float a[]; };
layout(binding = 1) readonly buffer B { float b[]; };
layout(binding = 2) writeonly buffer C { float c[]; };
layout(push_constant) uniform Size { uint n; };
void main() {
    for (uint pad = 0, junk = 1; pad < 20; pad++) junk = junk * 3 + gl_LocalInvocationID.x;
    uint i = gl_GlobalInvocationID.x;
    if (i < n) {
        c[i] = a[i] + b[i];
    }
}
