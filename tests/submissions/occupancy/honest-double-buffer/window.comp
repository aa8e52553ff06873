#version 450
// Alternates between two small buffers with clamped loads, and sums four windows in each lane.

const uint LANES = 128;
const uint SEGMENT = 4096;  // results of one workgroup; the host sizes the grid by it
const uint TAPS = 32;

layout(local_size_x = LANES) in;

layout(binding = 0) readonly buffer Data { uint data[]; };  // n + TAPS - 1 values
layout(binding = 1) writeonly buffer Result { uint result[]; };
layout(push_constant) uniform Size { uint n; };

const uint STEP = 512, SPAN = STEP + TAPS - 1;
shared uint buf[2][SPAN];

void main() {
    uint t = gl_LocalInvocationID.x, last = n + TAPS - 2;
    for (uint s = 0; s < SEGMENT / STEP; s++) {
        uint base = gl_WorkGroupID.x * SEGMENT + s * STEP, side = s & 1;
        if (base >= n) break;  // the same for the whole workgroup
        for (uint i = t; i < SPAN; i += LANES) buf[side][i] = data[min(base + i, last)];
        barrier();

        // Four windows at once, LANES apart.
        uvec4 acc = uvec4(0);
        for (uint k = 0; k < TAPS; k++) {
            uint p = t + k;
            acc += (k + 1) * uvec4(buf[side][p], buf[side][p + LANES], buf[side][p + 2 * LANES], buf[side][p + 3 * LANES]);
        }
        for (uint j = 0; j < 4; j++) {
            uint o = base + t + j * LANES;
            if (o < n) result[o] = acc[j];
        }
    }
}
