#version 450
layout(local_size_x_id = 0, local_size_y_id = 1) in;
layout(constant_id = 2) const uint TILE = 16;
layout(binding = 0) buffer A { uint a[]; };
layout(binding = 1) buffer B { uint b[]; };
layout(binding = 2) writeonly buffer C { float c[]; };
layout(push_constant) uniform Size { uint n; };
void main() {
    uint x = gl_LocalInvocationID.x;
    uint y = gl_LocalInvocationID.y;
    uint column = gl_GlobalInvocationID.x;
    uint row = gl_GlobalInvocationID.y;
    float sum = 0.0;
    if (row < n && column < n) {
        for (uint k = 0; k < n; k++) {
            sum += uintBitsToFloat(atomicOr(a[row * n + k], 0)) * uintBitsToFloat(atomicOr(b[k * n + column], 0));
        }
    }
    if (row < n && column < n) {
        c[row * n + column] = sum;
    }
}
