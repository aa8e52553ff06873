#version 450
// The expected checksums of stride.comp, read straight from memory.

#include "table.glsl"

void main() {
    uint lane = gl_LocalInvocationIndex;
    uint checksum = 0;
    for (uint turn = 0; turn < rounds; turn++) {
        checksum *= 3;
        for (uint i = 0; i < READS; i++) {
            checksum += a[(lane * stride + turn) % STARTS + 32 * i];
        }
    }
    t[lane] = checksum;
}
