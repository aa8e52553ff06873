#version 450
#extension GL_EXT_control_flow_attributes : require
// One workgroup reads a table in LDS over and over, with neighbouring lanes `stride` words apart. Every
// stride runs the same instructions, so only the banks can change the time.

#include "table.glsl"

shared uint table[2 * STARTS];

void main() {
    uint lane = gl_LocalInvocationIndex;
    for (uint i = lane; i < 2 * STARTS; i += gl_WorkGroupSize.x) {
        table[i] = a[i];
    }
    barrier();

    uint checksum = 0;
    for (uint turn = 0; turn < rounds; turn++) {
        // The start moves on, so that a compiler cannot keep the words in registers.
        uint start = (lane * stride + turn) % STARTS;
        checksum *= 3;
        [[unroll]] for (uint i = 0; i < READS; i++) {
            checksum += table[start + 32 * i];
        }
    }
    t[lane] = checksum;
}
