#version 450
#extension GL_EXT_control_flow_attributes : require
// sums[i] is the sum of the values in the linked list that starts at heads[i]. There are n lists of
// different lengths, some of them empty, and each lane has LISTS of them.

layout(local_size_x = 64) in;

const uint LISTS = 3;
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

    // TODO: this is right, but the lane never has more than one node on its way.
    for (uint list = first; list < min(first + LISTS, n); list++) {
        uint sum = 0;
        uint at = heads[list];
        while (at != END) {
            Node node = nodes[at];
            sum += node.value;
            at = node.next;
        }
        sums[list] = sum;
    }
}
