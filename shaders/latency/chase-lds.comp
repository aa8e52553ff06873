#version 450
#extension GL_EXT_control_flow_attributes : require
// The same chase through a copy of the cycle in LDS. Each lane stays in a bank of its own.

layout(local_size_x = 32) in;
layout(constant_id = 0) const uint WORDS = 1024;

layout(binding = 0) readonly buffer Cycle { uint cycle[]; };
layout(binding = 1) buffer Places { uint places[]; };
layout(binding = 2) writeonly buffer Sums { uint sums[]; };
layout(push_constant) uniform Size { uint steps; };

shared uint next[WORDS];

void main() {
    uint lane = gl_LocalInvocationID.x;
    for (uint i = lane; i < WORDS; i += 32) {
        next[i] = cycle[i];
    }
    barrier();

    uint at = places[lane];
    uint sum = 0;
    for (uint step = 0; step < steps; step += 8) {
        [[unroll]] for (uint i = 0; i < 8; i++) {
            at = next[at];
            sum += at;
        }
    }
    places[lane] = at;
    sums[lane] = sum;
}
