#version 450
// Step 2. Each pixel becomes a running mean over the frames so far, in which the newest has a quarter.

layout(local_size_x = 256) in;

layout(binding = 0) buffer Stage { uint stage[]; };
layout(binding = 1) buffer Mean { uint mean[]; };
layout(push_constant) uniform Frame {
    uint first;  // the frame starts at stage[first]
    uint pixels;
};

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= pixels) {
        return;
    }
    uint blended = (3 * mean[i] + stage[first + i]) / 4;
    mean[i] = blended;
    stage[first + i] = blended;
}
