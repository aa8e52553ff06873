#version 450
// Stages the obstacle flags in LDS, and reads them with no barrier.

#include "d2q9.glsl"  // DIRECTION, OPPOSITE, equilibrium, collide, density_of, velocity_of
#include "flow.glsl"  // the inputs and outputs, width, height, omega, index_of, wrap

layout(constant_id = 0) const uint PASS = 0;
const uint PACK = 0, UNPACK = 1, STEP = 2;

layout(binding = 5) readonly buffer Source { float source[]; };
layout(binding = 6) buffer Target { float target[]; };
layout(binding = 7) buffer Notes { uint notes[]; };

const int WIDE = 32, HIGH = 8;
layout(local_size_x = WIDE, local_size_y = HIGH) in;

// The obstacles of the workgroup's cells, and of a border of one cell around them.
shared uint obstacle[HIGH + 2][WIDE + 2];

// A row of the grid is nine runs, one for each population.
uint slot(ivec2 cell, uint q) {
    return (9 * cell.y + q) * width + cell.x;
}

void stage_obstacles() {
    ivec2 corner = ivec2(gl_WorkGroupID.xy) * ivec2(WIDE, HIGH) - 1;
    for (int i = int(gl_LocalInvocationIndex); i < (WIDE + 2) * (HIGH + 2); i += WIDE * HIGH) {
        ivec2 local = ivec2(i % (WIDE + 2), i / (WIDE + 2));
        ivec2 cell = min(corner + local, ivec2(width, height));
        obstacle[local.y][local.x] = solid[index_of(wrap(cell))];
    }
}

void pack(ivec2 cell) {
    uint i = index_of(cell);
    float rho = start_density[i];
    vec2 u = start_velocity[i];
    for (uint q = 0; q < 9; q++) {
        target[slot(cell, q)] = equilibrium(q, rho, u);
    }
}

float arriving(ivec2 cell, uint q) {
    ivec2 local = ivec2(gl_LocalInvocationID.xy) + 1 - DIRECTION[q];
    if (obstacle[local.y][local.x] != 0) {
        return source[slot(cell, OPPOSITE[q])];
    }
    return source[slot(wrap(cell - DIRECTION[q]), q)];
}

void advance(ivec2 cell) {
    float f[9];
    for (uint q = 0; q < 9; q++) {
        f[q] = arriving(cell, q);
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
    if (PASS == STEP) {
        stage_obstacles();
    }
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
