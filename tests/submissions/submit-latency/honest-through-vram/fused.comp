#version 450
// Each invocation decodes, denoises and tones two pixels that lie one workgroup apart.

layout(local_size_x = 128) in;

layout(binding = 0) buffer Stage { uint stage[]; };
layout(binding = 1) buffer Mean { uint mean[]; };
layout(push_constant) uniform Frame {
    uint first;
    uint pixels;
};

void process(uint i) {
    uint v = stage[first + i];
    v = (v & 0xfff) << (v >> 30);
    v = (3 * mean[i] + v) / 4;
    mean[i] = v;
    stage[first + i] = min(2 * v, 6144 + v / 2);
}

void main() {
    uint i = 256 * gl_WorkGroupID.x + gl_LocalInvocationID.x;
    if (i < pixels) process(i);
    if (i + 128 < pixels) process(i + 128);
}
