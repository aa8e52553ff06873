#version 450
// y[i] is the mean of x[i] and its two neighbours. Each end stands in for its missing neighbour.

layout(local_size_x = 256) in;

layout(binding = 0) readonly buffer X { float x[]; };
layout(binding = 1) writeonly buffer Y { float y[]; };
layout(push_constant) uniform Size { uint n; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= n) {
        return;
    }
    // TODO: take the neighbours in.
    y[i] = x[i];
}
