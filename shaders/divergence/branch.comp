#version 450
// Of every 64 invocations, the first `taken` take one path and the rest another. Each does the same work.

#include "path.glsl"

layout(local_size_x = 256) in;

layout(binding = 0) readonly buffer Items { uint items[]; };
layout(binding = 1) writeonly buffer Results { uint results[]; };
layout(push_constant) uniform Shape { uint n; uint rounds; uint taken; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= n) {
        return;
    }
    uint x = items[i];
    if (i % 64 < taken) {
        PATH(1, x)
    } else {
        PATH(0, x)
    }
    results[i] = x;
}
