#version 450
// One workgroup for each TILE by TILE square of c. It copies a tile of a and a tile of b into LDS,
// and all its invocations use them from there: each input is read n / TILE times.

layout(local_size_x_id = 0, local_size_y_id = 1) in;  // TILE by TILE, but yours to change
layout(constant_id = 2) const uint TILE = 16;  // the square's edge

// c = a * b. The matrices are n by n, stored row by row.
layout(binding = 0) readonly buffer A { float a[]; };
layout(binding = 1) readonly buffer B { float b[]; };
layout(binding = 2) writeonly buffer C { float c[]; };
layout(push_constant) uniform Size { uint n; };

shared float As[TILE][TILE];

void main() {
    uint x = gl_LocalInvocationID.x;
    uint y = gl_LocalInvocationID.y;
    uint column = gl_GlobalInvocationID.x;
    uint row = gl_GlobalInvocationID.y;

    // TODO: this reads every input n times. Go through LDS, a tile at a time.
    As[y][x]=0.0;
    if (row < n && column < n) {
        for (uint k = 0; k < n; k++) {
            As[y][x] += a[row * n + k] * b[k * n + column];
        }
    }
    if (row < n && column < n) {
        c[row * n + column] = As[y][x];
    }
}
