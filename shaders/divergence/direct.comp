#version 450
// Each invocation processes its own item, whatever its neighbours have. It is the baseline of the task.

#include "kinds.glsl"

layout(local_size_x = 256) in;

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i < n) {
        results[i] = process(items[i]);
    }
}
