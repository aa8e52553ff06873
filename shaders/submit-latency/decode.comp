#version 450
// Step 1. The sensor's word has a reading in its low 12 bits, and an exponent in its top 2.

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
    uint word = stage[first + i];
    stage[first + i] = (word & 0xfff) << (word >> 30);
}
