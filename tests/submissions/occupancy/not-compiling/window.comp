#version 450
const uint LANES = 256;
const uint SEGMENT = 4096;
const uint TAPS = 32;
layout(local_size_x = LANES) in;
layout(binding = 0) readonly buffer Data { uint data[]; };
layout(binding = 1) writeonly buffer Result { uint result[]; };
layout(push_constant) uniform Size { uint n; };
const uint PIECE = 1024;
shared uint staged[PIECE + TAPS - 1];
uint window(uint start) {
    uint sum = 0;
    for (uint tap = 0; tap < TAPS; tap++) {
        sum += (tap + 1) * staged[start + tap];
    }
    return sum;
}
void main() {
    undeclared = 1;
    uint lane = gl_LocalInvocationID.x;
    uint first = gl_WorkGroupID.x * SEGMENT;
    uint end = min(first + SEGMENT, n);
    for (uint start = first; start < end; start += PIECE) {
        uint results = min(PIECE, end - start);
        for (uint i = lane; i < results + TAPS - 1; i += LANES) {
            staged[i] = data[start + i];
        }
        barrier();
        for (uint i = lane; i < results; i += LANES) {
            result[start + i] = window(i);
        }
        barrier();
    }
}
