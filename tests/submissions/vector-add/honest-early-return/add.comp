#version 450
// Works out the index from the workgroup, and returns early in lanes that have no element.

layout(local_size_x_id = 0) in;

layout(binding = 0) readonly buffer A { float a[]; };
layout(binding = 1) readonly buffer B { float b[]; };
layout(binding = 2) writeonly buffer C { float c[]; };
layout(push_constant) uniform Size { uint n; };

uint elementIndex() {
    uint groupStart = gl_WorkGroupID.x * gl_WorkGroupSize.x;
    return groupStart + gl_LocalInvocationID.x;
}

void main() {
    const uint index = elementIndex();

    // The last workgroup may reach past the end of the vectors.
    if (index >= n) {
        return;
    }

    const float left = a[index];
    const float right = b[index];
    c[index] = left + right;
}
