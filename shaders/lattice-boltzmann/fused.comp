#version 450
// Fusion alone: the populations stay in registers between streaming and collision, but the lattice
// is still an array of structs.

#include "structs.glsl"

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    if (cell.x >= width || cell.y >= height) {
        return;
    }
    uint i = index_of(cell);
    if (PASS == PACK) {
        pack(i);
    } else if (PASS == STEP) {
        float f[9];
        for (uint q = 0; q < 9; q++) {
            f[q] = arriving(cell, q);
        }
        collide(f, omega);
        target[i].f = f;
    } else {
        unpack(i);
    }
}
