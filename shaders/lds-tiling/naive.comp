#version 450
// One invocation for each element of c. It reads a whole row of a and a whole column of b from
// memory, and so does every other: each input is read n times.

#include "matrix-product.glsl"

layout(local_size_x_id = 0, local_size_y_id = 1) in;

void main() {
    // x runs along a row, so that neighbouring lanes touch neighbouring addresses.
    uint column = gl_GlobalInvocationID.x;
    uint row = gl_GlobalInvocationID.y;
    if (row >= n || column >= n) {
        return;
    }
    float sum = 0.0;
    for (uint k = 0; k < n; k++) {
        sum += a[row * n + k] * b[k * n + column];
    }
    c[row * n + column] = sum;
}
