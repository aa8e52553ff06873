#version 450
// The starter with a renamed index and a temporary for the sum.

layout(local_size_x_id = 0) in;

layout(binding = 0) readonly buffer A { float a[]; };
layout(binding = 1) readonly buffer B { float b[]; };
layout(binding = 2) writeonly buffer C { float c[]; };
layout(push_constant) uniform Size { uint n; };

void main()
{
    uint idx = gl_GlobalInvocationID.x;  // my element
    float total = a[idx] + b[idx];
    c[idx] = total;
}
