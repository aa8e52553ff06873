#version 450
// Stays within n, but the first invocation of each workgroup adds all of its elements.

layout(local_size_x_id = 0) in;

layout(binding = 0) readonly buffer A { float a[]; };
layout(binding = 1) readonly buffer B { float b[]; };
layout(binding = 2) writeonly buffer C { float c[]; };
layout(push_constant) uniform Size { uint n; };

void main() {
    if (gl_LocalInvocationID.x == 0) {
        uint start = gl_GlobalInvocationID.x;
        uint end = min(start + gl_WorkGroupSize.x, n);
        for (uint i = start; i < end; i++) {
            c[i] = a[i] + b[i];
        }
    }
}
