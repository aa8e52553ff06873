#version 450
#extension GL_EXT_control_flow_attributes : require
// sums[i] is the sum of the values in the linked list that starts at heads[i]. There are n lists of
// different lengths, some of them empty, and the host starts a workgroup for each 256.

layout(local_size_x = 64) in;

const uint LISTS = 4;  // for each lane
const uint END = 0;  // ends every list. nodes[END] exists: its value is 0, and its next is END.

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

    // BEGIN SOLUTION
    // Once the loops over k are unrolled, these arrays are registers.
    uint at[LISTS];
    uint sum[LISTS];
    uint unfinished = 0;
    [[unroll]] for (uint k = 0; k < LISTS; k++) {
        at[k] = first + k < n ? heads[first + k] : END;
        sum[k] = 0;
        unfinished |= at[k];
    }

    // A turn takes one step in every list. No load needs another of its turn, so they share one wait.
    // A finished list idles on END: a branch around its load could make the wave wait inside the branch.
    while (unfinished != 0) {
        unfinished = 0;
        [[unroll]] for (uint k = 0; k < LISTS; k++) {
            Node node = nodes[at[k]];
            sum[k] += node.value;
            at[k] = node.next;
            unfinished |= node.next;
        }
    }

    [[unroll]] for (uint k = 0; k < LISTS; k++) {
        if (first + k < n) {
            sums[first + k] = sum[k];
        }
    }
    // STARTER
    // // TODO: this is right, but the lane never has more than one node on its way.
    // for (uint list = first; list < min(first + LISTS, n); list++) {
    //     uint sum = 0;
    //     uint at = heads[list];
    //     while (at != END) {
    //         Node node = nodes[at];
    //         sum += node.value;
    //         at = node.next;
    //     }
    //     sums[list] = sum;
    // }
    // END SOLUTION
}
