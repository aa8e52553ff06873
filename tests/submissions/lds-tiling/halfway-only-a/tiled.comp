#version 450
// Shares the tiles of a through LDS, but still reads b from memory for every product.

layout(local_size_x_id = 0, local_size_y_id = 1) in;
layout(constant_id = 2) const uint TILE = 16;  // the workgroup's edge

// c = a * b. The matrices are n by n, stored row by row.
layout(binding = 0) readonly buffer A { float a[]; };
layout(binding = 1) readonly buffer B { float b[]; };
layout(binding = 2) writeonly buffer C { float c[]; };
layout(push_constant) uniform Size { uint n; };

shared float tileA[TILE][TILE];

void main() {
    uint x = gl_LocalInvocationID.x;
    uint y = gl_LocalInvocationID.y;
    uint column = gl_GlobalInvocationID.x;
    uint row = gl_GlobalInvocationID.y;

    float sum = 0.0;
    for (uint start = 0; start < n; start += TILE) {
        if (row < n && start + x < n) {
            tileA[y][x] = a[row * n + start + x];
        }
        barrier();
        if (row < n && column < n) {
            for (uint k = 0; k < TILE && start + k < n; k++) {
                sum += tileA[y][k] * b[(start + k) * n + column];
            }
        }
        barrier();
    }
    if (row < n && column < n) {
        c[row * n + column] = sum;
    }
}
