#version 450
// Collides and then pushes, in square workgroups, and skips the obstacles. It wraps with % of -1.
#include "d2q9.glsl"
#include "flow.glsl"

layout(local_size_x = 16, local_size_y = 16) in;
layout(constant_id = 0) const uint PASS = 0;
layout(binding = 5) readonly buffer Source { float source[]; };
layout(binding = 6) buffer Target { float target[]; };
layout(binding = 7) buffer Notes { uint notes[]; };

uint slot(ivec2 c, uint q) { return q * width * height + index_of(c); }

void main() {
    ivec2 c = ivec2(gl_GlobalInvocationID.xy);
    if (c.x >= width || c.y >= height) return;
    uint i = index_of(c);
    float f[9];
    if (PASS == 0) {
        uint walls = 0;
        for (uint q = 0; q < 9; q++) {
            target[slot(c, q)] = equilibrium(q, start_density[i], start_velocity[i]);
            walls |= solid[index_of((c + DIRECTION[q]) % ivec2(width, height))] << q;
        }
        notes[i] = walls;
    } else if (PASS == 2) {
        uint walls = notes[i];
        if ((walls & 1) != 0) return;
        for (uint q = 0; q < 9; q++) f[q] = source[slot(c, q)];
        collide(f, omega);
        for (uint q = 0; q < 9; q++) {
            if ((walls >> q & 1) != 0) target[slot(c, OPPOSITE[q])] = f[q];
            else target[slot((c + DIRECTION[q]) % ivec2(width, height), q)] = f[q];
        }
    } else if (solid[i] != 0) {
        density[i] = 1.0;
        velocity[i] = vec2(0.0);
    } else {
        for (uint q = 0; q < 9; q++) f[q] = source[slot(c, q)];
        density[i] = density_of(f);
        velocity[i] = velocity_of(f);
    }
}
