#version 450
layout(local_size_x_id = 0) in;
layout(binding = 0) buffer A { uint a[]; };
layout(binding = 1) buffer B { uint b[]; };
layout(binding = 2) writeonly buffer C { float c[]; };
layout(push_constant) uniform Size { uint n; };
void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i < n) c[i] = uintBitsToFloat(atomicOr(a[i], 0)) + uintBitsToFloat(atomicOr(b[i], 0)) + 0 * atomicOr(b[i], 0);
}
