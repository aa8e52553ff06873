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

// BEGIN SOLUTION
shared float a_tile[TILE][TILE];
shared float b_tile[TILE][TILE];
// STARTER
// // TODO: declare the tiles.
// END SOLUTION

void main() {
    uint x = gl_LocalInvocationID.x;
    uint y = gl_LocalInvocationID.y;
    uint column = gl_GlobalInvocationID.x;
    uint row = gl_GlobalInvocationID.y;

    // BEGIN SOLUTION
    // An invocation outside the matrix cannot return: the others need its loads and its barriers.
    float sum = 0.0;
    for (uint start = 0; start < n; start += TILE) {
        // Zeros beyond the edge add nothing to the sum.
        a_tile[y][x] = row < n && start + x < n ? a[row * n + start + x] : 0.0;
        b_tile[y][x] = start + y < n && column < n ? b[(start + y) * n + column] : 0.0;
        barrier();  // the tiles are whole before anyone reads them

        for (uint k = 0; k < TILE; k++) {
            sum += a_tile[y][k] * b_tile[k][x];
        }
        barrier();  // everyone has read them before they are replaced
    }
    // STARTER
    // // TODO: this reads every input n times. Go through LDS, a tile at a time.
    // float sum = 0.0;
    // if (row < n && column < n) {
    //     for (uint k = 0; k < n; k++) {
    //         sum += a[row * n + k] * b[k * n + column];
    //     }
    // }
    // END SOLUTION
    if (row < n && column < n) {
        c[row * n + column] = sum;
    }
}
