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
    // BEGIN SOLUTION
    uint left = max(i, 1) - 1;
    uint right = min(i + 1, n - 1);
    y[i] = (x[left] + x[i] + x[right]) / 3.0;
    // STARTER
    // // TODO: take the neighbours in.
    // y[i] = x[i];
    // END SOLUTION
}
