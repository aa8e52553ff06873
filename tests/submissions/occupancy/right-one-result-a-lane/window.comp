#version 450
const uint LANES = 256;
const uint SEGMENT = 4096;
const uint TAPS = 32;
layout(local_size_x = LANES) in;
layout(binding = 0) readonly buffer Data { uint data[]; };
layout(binding = 1) writeonly buffer Result { uint result[]; };
layout(push_constant) uniform Size { uint n; };
const uint PIECE = LANES;
shared uint staged[PIECE + TAPS - 1];
uint window(uint start) {
    uint sum = 0;
    for (uint tap = 0; tap < TAPS; tap++) {
        sum += (tap + 1) * staged[start + tap];
    }
    return sum;
}
void main() {
    uint lane = gl_LocalInvocationID.x;
    for (uint at = gl_WorkGroupID.x * SEGMENT + lane, turn = 0; turn < SEGMENT / PIECE; at += PIECE, turn++) {
        barrier();
        if (at < n + TAPS - 1) staged[lane] = data[at];
        if (lane < TAPS - 1 && at + PIECE < n + TAPS - 1) staged[PIECE + lane] = data[at + PIECE];
        barrier();
        if (at < n) result[at] = window(lane);
    }
}
