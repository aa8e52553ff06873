#version 450
// One dispatch, but the three steps still hand each pixel on through memory.

layout(local_size_x = 256) in;

layout(binding = 0) buffer Stage { uint stage[]; };
layout(binding = 1) buffer Mean { uint mean[]; };
layout(push_constant) uniform Frame {
    uint first;
    uint pixels;
};

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= pixels) {
        return;
    }
    uint word = stage[first + i];
    stage[first + i] = (word & 0xfff) << (word >> 30);
    uint blended = (3 * mean[i] + stage[first + i]) / 4;
    mean[i] = blended;
    stage[first + i] = blended;
    uint light = stage[first + i];
    stage[first + i] = min(2 * light, 6144 + light / 2);
}
