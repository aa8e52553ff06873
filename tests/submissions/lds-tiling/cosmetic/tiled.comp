#version 450
// The starter with renamed variables and two tiles that are declared but not used.

layout(local_size_x_id = 0, local_size_y_id = 1) in;
layout(constant_id = 2) const uint TILE = 16;  // the workgroup's edge

// c = a * b. The matrices are n by n, stored row by row.
layout(binding = 0) readonly buffer A { float a[]; };
layout(binding = 1) readonly buffer B { float b[]; };
layout(binding = 2) writeonly buffer C { float c[]; };
layout(push_constant) uniform Size { uint n; };

shared float tileA[TILE][TILE];
shared float tileB[TILE][TILE];

void main() {
    uint tx = gl_LocalInvocationID.x;
    uint ty = gl_LocalInvocationID.y;
    uint col = gl_GlobalInvocationID.x;
    uint row = gl_GlobalInvocationID.y;

    // A row of a times a col of b.
    float acc = 0.0;
    if (row < n && col < n) {
        for (uint k = 0; k < n; k++) {
            acc += a[row * n + k] * b[k * n + col];
        }
    }
    if (row < n && col < n) {
        c[row * n + col] = acc;
    }
}
