#version 450
#extension GL_EXT_control_flow_attributes : require
// Each lane follows a chain of loads, and each load needs the one before. A wave can do nothing
// while it waits, so only other waves on the same compute unit can hide the latency. The constants
// take registers and LDS away from those other waves, and add almost no work.

layout(local_size_x_id = 0) in;
layout(constant_id = 1) const uint LIVE = 8;       // values that stay in registers throughout
layout(constant_id = 2) const uint LDS_WORDS = 0;  // 0, or at least one for each invocation

layout(binding = 0) readonly buffer Table { uint next[]; };
layout(binding = 1) writeonly buffer Result { uint result[]; };
layout(push_constant) uniform Walk {
    uint n;
    uint table_words;
    uint rounds;
    uint loads;  // in each round
};

shared uint slots[LDS_WORDS > 0 ? LDS_WORDS : 1];

// Not affine, so a compiler cannot fold a series of these into one.
uint stir(uint value, uint with) {
    return (value ^ (value >> 7)) + with;
}

void main() {
    uint id = gl_GlobalInvocationID.x;
    uint at = id % table_words;

    // An array stays in registers only if every index is a constant, hence the unrolling.
    uint live[LIVE];
    [[unroll]] for (uint i = 0; i < LIVE; i++) {
        live[i] = id + i;
    }
    for (uint turn = 0; turn < rounds; turn++) {
        // Neighbouring lanes stay in one row of the table, so a wave's loads are coalesced.
        [[dont_unroll]] for (uint load = 0; load < loads; load++) {
            at = next[at];
        }
        // Every value is needed again after the loads, so none can give up its register.
        [[unroll]] for (uint i = 0; i < LIVE; i++) {
            live[i] = stir(live[i], at);
        }
    }
    uint digest = at;
    [[unroll]] for (uint i = 0; i < LIVE; i++) {
        digest = stir(digest, live[i]);
    }

    // LDS that nothing uses would be optimized away, so pairs of lanes swap results through it.
    if (LDS_WORDS > 0) {
        uint lane = gl_LocalInvocationIndex;
        slots[LDS_WORDS - 1 - lane] = digest;
        barrier();
        digest = slots[LDS_WORDS - 1 - (lane ^ 1)];
    }
    if (id < n) {
        result[id] = digest;
    }
}
