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

// BEGIN SOLUTION
// A wave lies along a row.
layout(local_size_x = 64, local_size_y = 4) in;

// A plane for each direction, so that neighbouring lanes touch neighbouring words. Rows are padded to
// start on a sector.
uint slot(ivec2 cell, uint q) {
    uint pitch = (width + 31) & ~31;
    return (q * height + cell.y) * pitch + cell.x;
}

// Obstacles never move, so look for them once: bit q says that population q would come out of one.
void pack(ivec2 cell) {
    uint i = index_of(cell);
    float rho = start_density[i];
    vec2 u = start_velocity[i];
    uint walls = 0;
    for (uint q = 0; q < 9; q++) {
        target[slot(cell, q)] = equilibrium(q, rho, u);
        walls |= solid[index_of(wrap(cell - DIRECTION[q]))] << q;
    }
    notes[i] = walls;
}

// Pull: the loads are shifted by a cell and the stores are aligned, which suits the caches better than
// the reverse. A wall changes only the address, so the lanes of a wave never part.
void advance(ivec2 cell) {
    uint walls = notes[index_of(cell)];
    float f[9];
    for (uint q = 0; q < 9; q++) {
        uint streamed = slot(wrap(cell - DIRECTION[q]), q);
        uint bounced = slot(cell, OPPOSITE[q]);
        f[q] = source[(walls >> q & 1) != 0 ? bounced : streamed];
    }
    collide(f, omega);
    for (uint q = 0; q < 9; q++) {
        target[slot(cell, q)] = f[q];
    }
}
// STARTER
// // TODO: all of this is right, and slow. Fuse the two halves of the step, and choose a layout.
// layout(local_size_x = 8, local_size_y = 8) in;
//
// uint slot(ivec2 cell, uint q) {
//     return 9 * index_of(cell) + q;
// }
//
// void pack(ivec2 cell) {
//     uint i = index_of(cell);
//     float rho = start_density[i];
//     vec2 u = start_velocity[i];
//     for (uint q = 0; q < 9; q++) {
//         target[slot(cell, q)] = equilibrium(q, rho, u);
//     }
// }
//
// void advance(ivec2 cell) {
//     // Stream. What ran into an obstacle comes back reversed.
//     for (uint q = 0; q < 9; q++) {
//         ivec2 from = wrap(cell - DIRECTION[q]);
//         if (solid[index_of(from)] != 0) {
//             target[slot(cell, q)] = source[slot(cell, OPPOSITE[q])];
//         } else {
//             target[slot(cell, q)] = source[slot(from, q)];
//         }
//     }
//
//     // Collide.
//     float f[9];
//     for (uint q = 0; q < 9; q++) {
//         f[q] = target[slot(cell, q)];
//     }
//     collide(f, omega);
//     for (uint q = 0; q < 9; q++) {
//         target[slot(cell, q)] = f[q];
//     }
// }
// END SOLUTION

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
