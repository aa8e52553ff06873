#version 450
// Step 3. Dark pixels are doubled, and bright ones are pressed together.

layout(local_size_x = 256) in;

layout(binding = 0) buffer Stage { uint stage[]; };
layout(push_constant) uniform Frame {
    uint first;  // the frame starts at stage[first]
    uint pixels;
};

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= pixels) {
        return;
    }
    uint light = stage[first + i];
    stage[first + i] = min(2 * light, 6144 + light / 2);
}
