#version 450
// There is no barrier between using the tiles and refilling them.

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
    uint x = gl_LocalInvocationID.x;
    uint y = gl_LocalInvocationID.y;
    uint column = gl_GlobalInvocationID.x;
    uint row = gl_GlobalInvocationID.y;

    uint tiles = (n + TILE - 1) / TILE;
    float sum = 0.0;
    for (uint t = 0; t < tiles; t++) {
        uint aColumn = t * TILE + x;
        uint bRow = t * TILE + y;
        tileA[y][x] = (row < n && aColumn < n) ? a[row * n + aColumn] : 0.0;
        tileB[y][x] = (bRow < n && column < n) ? b[bRow * n + column] : 0.0;
        barrier();  // the tiles are full

        for (uint k = 0; k < TILE; k++) {
            sum += tileA[y][k] * tileB[k][x];
        }
    }

    if (row < n && column < n) {
        c[row * n + column] = sum;
    }
}
