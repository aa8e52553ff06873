#version 450
// It reads the mean back, where a variable would do.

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
    mean[i] = (3 * mean[i] + ((word & 0xfff) << (word >> 30))) / 4;
    uint light = mean[i];
    stage[first + i] = light < 4096 ? 2 * light : 6144 + light / 2;
}
