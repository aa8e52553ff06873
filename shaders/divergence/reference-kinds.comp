#version 450
// The expected results of direct.comp and regroup.comp.

#include "kinds.glsl"

layout(local_size_x = 256) in;

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i < n) {
        results[i] = process(items[i]);
    }
}
