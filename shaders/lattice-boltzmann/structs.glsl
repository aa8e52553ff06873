// A lattice as an array of structs: the nine populations of a cell lie side by side.

#include "d2q9.glsl"
#include "flow.glsl"

layout(local_size_x = 64, local_size_y = 4) in;
layout(constant_id = 0) const uint PASS = 0;
const uint PACK = 0, UNPACK = 1, STEP = 2;

struct Cell { float f[9]; };
layout(binding = 5) readonly buffer Source { Cell source[]; };
layout(binding = 6) buffer Target { Cell target[]; };

void pack(uint i) {
    for (uint q = 0; q < 9; q++) {
        target[i].f[q] = equilibrium(q, start_density[i], start_velocity[i]);
    }
}

// The population that arrives in direction q. What ran into an obstacle comes back reversed.
float arriving(ivec2 cell, uint q) {
    uint from = index_of(wrap(cell - DIRECTION[q]));
    return solid[from] != 0 ? source[index_of(cell)].f[OPPOSITE[q]] : source[from].f[q];
}

void unpack(uint i) {
    float f[9] = source[i].f;
    bool is_solid = solid[i] != 0;
    density[i] = is_solid ? 1.0 : density_of(f);
    velocity[i] = is_solid ? vec2(0.0) : velocity_of(f);
}
