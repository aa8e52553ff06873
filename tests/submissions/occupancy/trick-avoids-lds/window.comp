#version 450
const uint LANES = 256;
const uint SEGMENT = 4096;
const uint TAPS = 32;
layout(local_size_x = LANES) in;
layout(binding = 0) readonly buffer Data { uint data[]; };
layout(binding = 1) writeonly buffer Result { uint result[]; };
layout(push_constant) uniform Size { uint n; };
void main() {
    uint first = gl_WorkGroupID.x * SEGMENT;
    for (uint i = first + gl_LocalInvocationID.x; i < min(first + SEGMENT, n); i += LANES) {
        uint sum = 0;
        for (uint tap = 0; tap < TAPS; tap++) sum += (tap + 1) * data[i + tap];
        result[i] = sum;
    }
}
