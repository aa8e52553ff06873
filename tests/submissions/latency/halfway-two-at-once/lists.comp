#version 450
// Walks the lists of a lane two at a time.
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

    for (uint list = first; list < min(first + LISTS, n); list += 2) {
        bool paired = list + 1 < n;
        uint atA = heads[list];
        uint atB = END;
        if (paired) {
            atB = heads[list + 1];
        }
        uint sumA = 0;
        uint sumB = 0;
        while (atA != END || atB != END) {
            Node a = nodes[atA];
            Node b = nodes[atB];
            sumA += a.value;
            sumB += b.value;
            atA = a.next;
            atB = b.next;
        }
        sums[list] = sumA;
        if (paired) {
            sums[list + 1] = sumB;
        }
    }
}
