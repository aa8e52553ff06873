#version 450
#extension GL_EXT_control_flow_attributes : require
// Takes about LIVE registers, and LDS_WORDS of LDS.
layout(local_size_x_id = 0) in;
layout(constant_id = 1) const uint LIVE = 4;
layout(constant_id = 2) const uint LDS_WORDS = 0;
layout(binding = 0) buffer Data { uint data[]; };
shared uint slots[LDS_WORDS > 0 ? LDS_WORDS : 1];

void main() {
    uint id = gl_GlobalInvocationID.x;
    uint live[LIVE];
    [[unroll]] for (uint i = 0; i < LIVE; i++) {
        live[i] = id + i;
    }
    [[dont_unroll]] for (uint turn = 0; turn < data[0]; turn++) {
        [[unroll]] for (uint i = 0; i < LIVE; i++) {
            live[i] = (live[i] ^ (live[i] >> 7)) + turn;
        }
    }
    [[unroll]] for (uint i = 0; i < LIVE; i++) {
        id = (id ^ (id >> 7)) + live[i];
    }
    if (LDS_WORDS > 0) {
        slots[gl_LocalInvocationIndex] = id;
        barrier();
        id = slots[id % LDS_WORDS];
    }
    data[1 + gl_GlobalInvocationID.x] = id;
}
