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
    // TODO: do the work of these three kernels, then dispatch this one from plan.yaml.
    //   decode:   stage[first + i] = (stage[first + i] & 0xfff) << (stage[first + i] >> 30);
    //   denoise:  mean[i] = (3 * mean[i] + stage[first + i]) / 4;
    //             stage[first + i] = mean[i];
    //   tone:     stage[first + i] = min(2 * stage[first + i], 6144 + stage[first + i] / 2);
}
