#version 450
// The expected transpose: each element of t fetches its own value.

#include "matrices.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

void main() {
    uint row = gl_GlobalInvocationID.x;
    uint column = gl_GlobalInvocationID.y;
    if (row < rows && column < columns) {
        t[column * rows + row] = a[row * columns + column];
    }
}
