#version 450
// Sums the four lists of each lane one after the other.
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

shared uint scratch[64];

void main()
{
    uint lane = gl_GlobalInvocationID.x;
    uint begin = LISTS * lane;

    for (uint i = begin; i < min(begin + LISTS, n); i++)
    {
        uint total = 0;
        uint cursor = heads[i];
        while (cursor != END)
        {
            Node current = nodes[cursor];
            total += current.value;
            cursor = current.next;
        }
        sums[i] = total;
    }
}
