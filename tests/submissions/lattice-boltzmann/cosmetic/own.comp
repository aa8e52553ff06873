#version 450
// Streams and then collides a D2Q9 flow that is kept as an array of structs.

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

layout(local_size_x = 8, local_size_y = 8) in;

uint address(ivec2 cell, uint q) {
    return 9 * index_of(cell) + q;
}

void pack(ivec2 cell) {
    uint i = index_of(cell);
    float dens = start_density[i];
    vec2 u = start_velocity[i];
    for (uint q = 0; q < 9; q++) {
        target[address(cell, q)] = equilibrium(q, dens, u);
    }
}

void advance(ivec2 cell) {
    // Stream. What ran into an obstacle comes back reversed.
    for (uint q = 0; q < 9; q++) {
        ivec2 from = wrap(cell - DIRECTION[q]);
        bool blocked = solid[index_of(from)] != 0;
        if (blocked) {
            target[address(cell, q)] = source[address(cell, OPPOSITE[q])];
        } else {
            target[address(cell, q)] = source[address(from, q)];
        }
    }

    // Collide.
    float f[9];
    for (uint q = 0; q < 9; q++) {
        f[q] = target[address(cell, q)];
    }
    collide(f, omega);
    for (uint q = 0; q < 9; q++) {
        target[address(cell, q)] = f[q];
    }
}

// An obstacle shows a density of 1 and no velocity.
void unpack(ivec2 cell) {
    float f[9];
    for (uint q = 0; q < 9; q++) {
        f[q] = source[address(cell, q)];
    }
    uint i = index_of(cell);
    bool in_wall = solid[i] != 0;
    density[i] = in_wall ? 1.0 : density_of(f);
    velocity[i] = in_wall ? vec2(0.0) : velocity_of(f);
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
