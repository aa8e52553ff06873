#version 450
// The textbook's step, as two dispatches: one streams the lattice, and one collides it in place.
// Each reads and writes every population.

#include "structs.glsl"

const uint COLLIDE = 3;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    if (cell.x >= width || cell.y >= height) {
        return;
    }
    uint i = index_of(cell);
    if (PASS == PACK) {
        pack(i);
    } else if (PASS == STEP) {
        for (uint q = 0; q < 9; q++) {
            target[i].f[q] = arriving(cell, q);
        }
    } else if (PASS == COLLIDE) {
        float f[9] = target[i].f;
        collide(f, omega);
        target[i].f = f;
    } else {
        unpack(i);
    }
}
