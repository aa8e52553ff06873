#version 450
// The expected results of branch.comp, switch.comp and straight.comp. The paths differ only in their
// constants, so one loop can stand for all of them.

#include "path.glsl"

layout(local_size_x = 256) in;

layout(binding = 0) readonly buffer Items { uint items[]; };
layout(binding = 1) writeonly buffer Results { uint results[]; };
layout(push_constant) uniform Shape { uint n; uint rounds; uint taken; uint ways; uint streak; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= n) {
        return;
    }
    uint path = i % 64 < taken ? 1 : i / streak % ways;
    uint x = items[i];
    PATH(path, x)
    results[i] = x;
}
