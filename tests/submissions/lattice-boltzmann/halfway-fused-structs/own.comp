#version 450
// Streams and collides in one pass, but keeps the array of structs and reads nine flags in each step.

#include "d2q9.glsl"  // DIRECTION, OPPOSITE, equilibrium, collide, density_of, velocity_of
#include "flow.glsl"  // the inputs and outputs, width, height, omega, index_of, wrap

layout(constant_id = 0) const uint PASS = 0;
const uint PACK = 0, UNPACK = 1, STEP = 2;

layout(binding = 5) readonly buffer Source { float source[]; };
layout(binding = 6) buffer Target { float target[]; };
layout(binding = 7) buffer Notes { uint notes[]; };

layout(local_size_x = 8, local_size_y = 8) in;

uint slot(ivec2 cell, uint q) {
    return 9 * index_of(cell) + q;
}

void pack(ivec2 cell) {
    uint i = index_of(cell);
    float rho = start_density[i];
    vec2 u = start_velocity[i];
    for (uint q = 0; q < 9; q++) {
        target[slot(cell, q)] = equilibrium(q, rho, u);
    }
}

void advance(ivec2 cell) {
    float f[9];
    for (uint q = 0; q < 9; q++) {
        ivec2 from = wrap(cell - DIRECTION[q]);
        if (solid[index_of(from)] != 0) {
            f[q] = source[slot(cell, OPPOSITE[q])];
        } else {
            f[q] = source[slot(from, q)];
        }
    }
    collide(f, omega);
    for (uint q = 0; q < 9; q++) {
        target[slot(cell, q)] = f[q];
    }
}

// An obstacle shows a density of 1 and no velocity.
void unpack(ivec2 cell) {
    float f[9];
    for (uint q = 0; q < 9; q++) {
        f[q] = source[slot(cell, q)];
    }
    uint i = index_of(cell);
    bool is_solid = solid[i] != 0;
    density[i] = is_solid ? 1.0 : density_of(f);
    velocity[i] = is_solid ? vec2(0.0) : velocity_of(f);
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
