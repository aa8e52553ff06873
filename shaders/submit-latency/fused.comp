#version 450
// Decodes, denoises and tones one frame in one dispatch.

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
    // BEGIN SOLUTION
    // No step needs another pixel, so the value stays in a register from the first to the last.
    uint word = stage[first + i];
    uint light = (word & 0xfff) << (word >> 30);
    light = (3 * mean[i] + light) / 4;
    mean[i] = light;  // the next frame needs it, so this store stays
    stage[first + i] = min(2 * light, 6144 + light / 2);
    // STARTER
    // // TODO: do the work of these three kernels, then dispatch this one from plan.yaml.
    // //   decode:   stage[first + i] = (stage[first + i] & 0xfff) << (stage[first + i] >> 30);
    // //   denoise:  mean[i] = (3 * mean[i] + stage[first + i]) / 4;
    // //             stage[first + i] = mean[i];
    // //   tone:     stage[first + i] = min(2 * stage[first + i], 6144 + stage[first + i] / 2);
    // END SOLUTION
}
