#version 450
// One path for all. A wave never spans two workgroups, so a workgroup's last wave can have empty lanes.

#include "path.glsl"

layout(local_size_x_id = 0) in;

layout(binding = 0) readonly buffer Items { uint items[]; };
layout(binding = 1) writeonly buffer Results { uint results[]; };
layout(push_constant) uniform Shape { uint n; uint rounds; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= n) {
        return;
    }
    uint x = items[i];
    PATH(0, x)
    results[i] = x;
}
