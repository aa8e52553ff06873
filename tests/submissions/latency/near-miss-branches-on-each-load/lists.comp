#version 450
// Takes turns among the lists, but branches on each node before it asks for the next.
layout(local_size_x = 64) in;
struct Node { uint next; uint value; };
layout(binding = 0) readonly buffer Nodes { Node nodes[]; };
layout(binding = 1) readonly buffer Heads { uint heads[]; };
layout(binding = 2) writeonly buffer Sums { uint sums[]; };
layout(push_constant) uniform Size { uint n; };

void main() {
    uint first = 4 * gl_GlobalInvocationID.x;
    uvec4 at = uvec4(0), sum = uvec4(0);
    for (uint k = 0; k < 4 && first + k < n; k++) at[k] = heads[first + k];
    bool going = true;
    while (going) {
        going = false;
        for (uint k = 0; k < 4; k++) {
            sum[k] += nodes[at[k]].value;
            at[k] = nodes[at[k]].next;
            if (at[k] != 0) going = true;
        }
    }
    for (uint k = 0; k < 4 && first + k < n; k++) sums[first + k] = sum[k];
}
