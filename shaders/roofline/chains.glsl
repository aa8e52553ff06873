// The arithmetic of the peak and of the stream: CHAINS vectors, none of which waits for another.

#extension GL_EXT_control_flow_attributes : require

layout(constant_id = 1) const uint CHAINS = 4;
layout(constant_id = 2) const uint UNROLL = 16;  // FMAs of a chain in one turn of the loop
layout(constant_id = 3) const uint FMAS = 1024;  // of a chain in all

vec4 x[CHAINS];

// A compiler may merge two steps of a * x + b into one, but not two of x * x + x. From between -1 and 0, x creeps
// towards 0 about as -1 / steps. So rounding errors fade, and a step that was left out shows in the result.
void step_each_chain() {
    [[unroll]] for (uint c = 0; c < CHAINS; c++) {
        x[c] = fma(x[c], x[c], x[c]);
    }
}

void run_chains() {
    [[dont_unroll]] for (uint turn = 0; turn < FMAS / UNROLL; turn++) {
        [[unroll]] for (uint i = 0; i < UNROLL; i++) {
            step_each_chain();
        }
    }
    [[unroll]] for (uint i = 0; i < FMAS % UNROLL; i++) {
        step_each_chain();
    }
}
