#version 450
// Invocations outside the matrix return before the barriers.

layout(local_size_x_id = 0, local_size_y_id = 1) in;
layout(constant_id = 2) const uint TILE = 16;  // the workgroup's edge

// c = a * b. The matrices are n by n, stored row by row.
layout(binding = 0) readonly buffer A { float a[]; };
layout(binding = 1) readonly buffer B { float b[]; };
layout(binding = 2) writeonly buffer C { float c[]; };
layout(push_constant) uniform Size { uint n; };

shared float rowsOfA[TILE][TILE];
// Padded, because neighbouring lanes use neighbouring rows of this array.
shared float columnsOfB[TILE][TILE + 1];

// The index of the nearest element that lies within the matrix.
uint clampedIndex(uint i, uint j) {
    return min(i, n - 1) * n + min(j, n - 1);
}

float partialDot(uint y, uint x, uint depth) {
    float partial = 0.0;
    for (uint k = 0; k < depth; k++) {
        partial += rowsOfA[y][k] * columnsOfB[x][k];
    }
    return partial;
}

void main() {
    const uint x = gl_LocalInvocationID.x;
    const uint y = gl_LocalInvocationID.y;
    const uint column = gl_WorkGroupID.x * TILE + x;
    const uint row = gl_WorkGroupID.y * TILE + y;

    if (row >= n || column >= n) {
        return;
    }

    float sum = 0.0;
    uint start = 0;
    while (start < n) {
        rowsOfA[y][x] = a[clampedIndex(row, start + x)];
        columnsOfB[x][y] = b[clampedIndex(start + y, column)];
        memoryBarrierShared();
        barrier();

        // The copies that clamping made beyond column n - 1 of a are left out.
        sum += partialDot(y, x, min(TILE, n - start));
        barrier();
        start += TILE;
    }

    c[row * n + column] = sum;
}
