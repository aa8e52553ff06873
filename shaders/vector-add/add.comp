#version 450
// c = a + b, one element for each invocation.

layout(local_size_x_id = 0) in;

layout(binding = 0) readonly buffer A { float a[]; };
layout(binding = 1) readonly buffer B { float b[]; };
layout(binding = 2) writeonly buffer C { float c[]; };
layout(push_constant) uniform Size { uint n; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    // BEGIN SOLUTION
    // The grid is made of whole workgroups, so the last one can reach past the end.
    if (i < n) {
        c[i] = a[i] + b[i];
    }
    // STARTER
    // // TODO: this is right for some n only.
    // c[i] = a[i] + b[i];
    // END SOLUTION
}
