#version 450
// One invocation for each element. Neighbouring lanes read neighbouring words of a, but write words of t
// that lie a whole row apart, each in a sector of its own.

#include "matrices.glsl"

layout(local_size_x = 64, local_size_y = 4) in;

void main() {
    uint column = gl_GlobalInvocationID.x;
    uint row = gl_GlobalInvocationID.y;
    if (row < rows && column < columns) {
        t[column * rows + row] = a[row * columns + column];
    }
}
