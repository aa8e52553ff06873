#version 450
// Pushes into padded planes, but never checks the row against the height.

#include "d2q9.glsl"  // DIRECTION, OPPOSITE, equilibrium, collide, density_of, velocity_of
#include "flow.glsl"  // the inputs and outputs, width, height, omega, index_of, wrap

layout(constant_id = 0) const uint PASS = 0;
const uint PACK = 0, UNPACK = 1, STEP = 2;

layout(binding = 5) readonly buffer Source { float source[]; };
layout(binding = 6) buffer Target { float target[]; };
layout(binding = 7) buffer Notes { uint notes[]; };

layout(local_size_x = 32, local_size_y = 2) in;

void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID.xy);
    if (p.x >= width) return;

    int pitch = (width + 63) & ~63, plane = pitch * height;
    int here = p.y * pitch + p.x;
    uint i = index_of(p);
    float f[9];

    if (PASS == PACK) {
        float rho = start_density[i];
        vec2 u = start_velocity[i];
        uint walls = 0;  // bit q: the cell in direction q is solid; bit 0 is this cell
        for (int q = 0; q < 9; q++) {
            if (solid[index_of(wrap(p + DIRECTION[q]))] != 0) walls |= 1u << q;
            target[q * plane + here] = equilibrium(q, rho, u);
        }
        notes[here] = walls;
        return;
    }

    uint walls = notes[here];
    if ((walls & 1) != 0) {  // obstacles hold nothing
        if (PASS == UNPACK) {
            density[i] = 1.0;
            velocity[i] = vec2(0.0);
        }
        return;
    }

    for (int q = 0; q < 9; q++) f[q] = source[q * plane + here];
    if (PASS == UNPACK) {
        density[i] = density_of(f);
        velocity[i] = velocity_of(f);
        return;
    }

    collide(f, omega);
    for (int q = 0; q < 9; q++) {
        ivec2 to = wrap(p + DIRECTION[q]);
        bool bounces = (walls & (1u << q)) != 0;
        target[bounces ? int(OPPOSITE[q]) * plane + here : q * plane + to.y * pitch + to.x] = f[q];
    }
}
