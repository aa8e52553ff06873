#version 450
// An invocation takes its pixel through all the frames of a batch, with the mean in a register.

layout(local_size_x = 256) in;

layout(binding = 0) buffer Stage { uint stage[]; };
layout(binding = 1) buffer Mean { uint mean[]; };
layout(push_constant) uniform Frame {
    uint frames;
    uint pixels;
};

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= pixels) {
        return;
    }
    uint light = mean[i];
    for (uint at = i; at < frames * pixels; at += pixels) {
        uint word = stage[at];
        light = (3 * light + ((word & 0xfff) << (word >> 30))) / 4;
        stage[at] = min(2 * light, 6144 + light / 2);
    }
    mean[i] = light;
}
