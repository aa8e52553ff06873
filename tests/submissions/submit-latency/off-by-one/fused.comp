#version 450
// A sound kernel. The point of this sample is in plan.yaml.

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
    mean[i] = light;
    stage[first + i] = min(2 * light, 6144 + light / 2);
}
