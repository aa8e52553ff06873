#version 450
// Pulls from nine planes, but builds the mask from the neighbours on the opposite side.

#include "d2q9.glsl"  // DIRECTION, OPPOSITE, equilibrium, collide, density_of, velocity_of
#include "flow.glsl"  // the inputs and outputs, width, height, omega, index_of, wrap

layout(constant_id = 0) const uint PASS = 0;
const uint PACK = 0, UNPACK = 1, STEP = 2;

layout(binding = 5) readonly buffer Source { float source[]; };
layout(binding = 6) buffer Target { float target[]; };
layout(binding = 7) buffer Notes { uint notes[]; };

layout(local_size_x = 64, local_size_y = 4) in;

// A plane for each population.
uint slot(ivec2 cell, uint q) {
    return q * uint(width * height) + index_of(cell);
}

// Bit q of a cell's note says that population q would come from an obstacle.
void pack(ivec2 cell) {
    uint i = index_of(cell);
    float rho = start_density[i];
    vec2 u = start_velocity[i];
    uint blocked = 0;
    for (uint q = 0; q < 9; q++) {
        target[slot(cell, q)] = equilibrium(q, rho, u);
        blocked |= solid[index_of(wrap(cell + DIRECTION[q]))] << q;
    }
    notes[i] = blocked;
}

void advance(ivec2 cell) {
    uint blocked = notes[index_of(cell)];
    float f[9];
    for (uint q = 0; q < 9; q++) {
        uint from = slot(wrap(cell - DIRECTION[q]), q);
        if ((blocked >> q & 1) != 0) {
            from = slot(cell, OPPOSITE[q]);
        }
        f[q] = source[from];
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
