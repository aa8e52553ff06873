#version 450
// The call of collide lacks an argument.
#include "d2q9.glsl"
#include "flow.glsl"

layout(local_size_x = 64, local_size_y = 2) in;
layout(constant_id = 0) const uint PASS = 0;
layout(binding = 5) readonly buffer Source { float source[]; };
layout(binding = 6) buffer Target { float target[]; };
layout(binding = 7) buffer Notes { uint notes[]; };

void main() {
    float f[9];
    collide(f);
}
