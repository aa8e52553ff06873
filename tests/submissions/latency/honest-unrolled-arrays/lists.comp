#version 450
// Walks four lists in step, and lets a finished one idle on the END node.
#extension GL_EXT_control_flow_attributes : require

layout(local_size_x = 64) in;

const uint LISTS = 4;
const uint END = 0;  // nodes[END] has the value 0, and its next is END

struct Node {
    uint next;
    uint value;
};

layout(binding = 0) readonly buffer Nodes { Node nodes[]; };
layout(binding = 1) readonly buffer Heads { uint heads[]; };
layout(binding = 2) writeonly buffer Sums { uint sums[]; };
layout(push_constant) uniform Size { uint n; };

void main() {
    uint first = LISTS * gl_GlobalInvocationID.x;
    uint at[LISTS];
    uint sum[LISTS];

    [[unroll]] for (uint k = 0; k < LISTS; k++) {
        at[k] = first + k < n ? heads[first + k] : END;
        sum[k] = 0;
    }

    while (at[0] != END || at[1] != END || at[2] != END || at[3] != END) {
        [[unroll]] for (uint k = 0; k < LISTS; k++) {
            Node node = nodes[at[k]];
            sum[k] += node.value;
            at[k] = node.next;
        }
    }

    [[unroll]] for (uint k = 0; k < LISTS; k++) {
        if (first + k < n) {
            sums[first + k] = sum[k];
        }
    }
}
