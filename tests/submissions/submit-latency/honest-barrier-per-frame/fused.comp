#version 450
// Decodes, denoises and tones one frame, with the values between the steps in registers.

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
    uint raw = stage[first + i];
    uint decoded = (raw & 0xfff) << (raw >> 30);
    uint average = (3 * mean[i] + decoded) / 4;
    mean[i] = average;
    stage[first + i] = min(2 * average, 6144 + average / 2);
}
