#version 450
// A D2Q9 flow on a lattice whose layout is this file's own. The host dispatches PACK once, STEP for
// each step in time, and UNPACK once, with an invocation for each cell and a barrier after each.

#include "d2q9.glsl"  // DIRECTION, OPPOSITE, equilibrium, collide, density_of, velocity_of
#include "flow.glsl"  // the inputs and outputs, width, height, omega, index_of, wrap

layout(constant_id = 0) const uint PASS = 0;
const uint PACK = 0, UNPACK = 1, STEP = 2;

// One dispatch's target is the next one's source, while `notes` stays where it is. All start undefined.
// With width + 2 rounded up to a multiple of 64, and height + 2 rows, a lattice has room for 10 words a
// cell, and `notes` for one. Their types are yours to change.
layout(binding = 5) readonly buffer Source { float source[]; };
layout(binding = 6) buffer Target { float target[]; };
layout(binding = 7) buffer Notes { uint notes[]; };

// TODO: all of this is right, and slow. Fuse the two halves of the step, and choose a layout.
layout(local_size_x = 64) in;

uint slot(ivec2 cell, uint q) {
    return q * width * height + index_of(cell);
}

void pack(ivec2 cell) {
    uint i = index_of(cell);
    uint m = 0;
    for (uint q = 0; q < 9; q++) m |= solid[index_of(wrap(cell - DIRECTION[q]))] << q;
    notes[i] = m;
    float rho = start_density[i];
    vec2 u = start_velocity[i];
    for (uint q = 0; q < 9; q++) {
        target[slot(cell, q)] = equilibrium(q, rho, u);
    }
}

void advance(ivec2 cell) {
    float f[9];
    uint m = notes[index_of(cell)];
    if ((m & 1) != 0) return;
    for (uint q = 0; q < 9; q++) {
        ivec2 from = wrap(cell - DIRECTION[q]);
        if ((m >> q & 1) != 0) f[q] = source[slot(cell, OPPOSITE[q])];
        else f[q] = source[slot(from, q)];
    }
    collide(f, omega);
    for (uint q = 0; q < 9; q++) target[slot(cell, q)] = f[q];
}
// An obstacle shows a density of 1 and no velocity. Its populations may never have been stored.
void unpack(ivec2 cell) {
    uint i = index_of(cell);
    if (solid[i] != 0) {
        density[i] = 1.0;
        velocity[i] = vec2(0.0);
        return;
    }
    float f[9];
    for (uint q = 0; q < 9; q++) {
        f[q] = source[slot(cell, q)];
    }
    density[i] = density_of(f);
    velocity[i] = velocity_of(f);
}

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    if (cell.x >= width || cell.y >= height) {
        return;
    }
    if (PASS == PACK) {
        pack(cell);
    } else if (PASS == STEP) {
        advance(cell);
    } else {
        unpack(cell);
    }
}
