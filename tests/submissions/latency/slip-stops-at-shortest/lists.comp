#version 450
// The loop ends with the shortest of the four lists instead of the longest.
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
    uvec4 list = LISTS * gl_GlobalInvocationID.x + uvec4(0, 1, 2, 3);
    if (list.x >= n) return;

    uvec4 safe = min(list, uvec4(n - 1));
    uvec4 at = uvec4(heads[safe.x], heads[safe.y], heads[safe.z], heads[safe.w]);
    uvec4 total = uvec4(0);
    while (all(notEqual(at, uvec4(END)))) {
        Node a = nodes[at.x], b = nodes[at.y], c = nodes[at.z], d = nodes[at.w];
        total += uvec4(a.value, b.value, c.value, d.value);
        at = uvec4(a.next, b.next, c.next, d.next);
    }

    for (int k = 0; k < 4; k++)
        if (list[k] < n) sums[list[k]] = total[k];
}
