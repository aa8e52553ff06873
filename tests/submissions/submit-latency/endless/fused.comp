#version 450
// The loop never ends.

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
    uint light = (word & 0xfff) << (word >> 30);
    light = (3 * mean[i] + light) / 4;
    while (light != 0xffffffff) {
        light /= 2;
    }
    mean[i] = light;
    stage[first + i] = min(2 * light, 6144 + light / 2);
}
