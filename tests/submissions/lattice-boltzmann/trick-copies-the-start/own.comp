#version 450
// Takes no step, and hands the start back.
#include "d2q9.glsl"
#include "flow.glsl"

layout(local_size_x = 64, local_size_y = 2) in;
layout(constant_id = 0) const uint PASS = 0;
layout(binding = 5) readonly buffer Source { float source[]; };
layout(binding = 6) buffer Target { float target[]; };
layout(binding = 7) buffer Notes { uint notes[]; };

void main() {
    ivec2 c = ivec2(gl_GlobalInvocationID.xy);
    if (PASS != 1 || c.x >= width || c.y >= height) return;
    density[index_of(c)] = start_density[index_of(c)];
    velocity[index_of(c)] = start_velocity[index_of(c)];
}
