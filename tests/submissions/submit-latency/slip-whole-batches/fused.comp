#version 450
// Each invocation takes one pixel through all frames of a batch, and keeps its mean in a register.

layout(local_size_x = 64) in;

layout(binding = 0) buffer Stage { uint stage[]; };
layout(binding = 1) buffer Mean { uint mean[]; };
layout(push_constant) uniform Batch {
    uint frames;
    uint pixels;
};

uint decode(uint word) { return (word & 0xfffu) << (word >> 30); }
uint denoise(uint old, uint value) { return (3u * old + value) >> 2; }
uint tone(uint value) { return min(value << 1, 6144u + (value >> 1)); }

void main() {
    uint pixel = gl_GlobalInvocationID.x;
    if (pixel < pixels) {
        uint running = mean[pixel];
        for (uint f = 0; f < frames; f++) {
            uint at = f * pixels + pixel;
            running = denoise(running, decode(stage[at]));
            stage[at] = tone(running);
        }
        mean[pixel] = running;
    }
}
