#version 450
// A finished list makes no load, and a flag ends the loop. Nothing sets it before the first turn.
layout(local_size_x = 64) in;
struct Node { uint next; uint value; };
layout(binding = 0) readonly buffer Nodes { Node nodes[]; };
layout(binding = 1) readonly buffer Heads { uint heads[]; };
layout(binding = 2) writeonly buffer Sums { uint sums[]; };
layout(push_constant) uniform Size { uint n; };

void main() {
    uint first = 4 * gl_GlobalInvocationID.x;
    uint at[4], sum[4];
    for (int k = 0; k < 4; k++) {
        sum[k] = 0;
        at[k] = 0;
        if (first + k < n) at[k] = heads[first + k];
    }
    bool going;
    while (going) {
        going = false;
        for (int k = 0; k < 4; k++) {
            if (at[k] != 0) {
                Node node = nodes[at[k]];
                sum[k] += node.value;
                at[k] = node.next;
                going = true;
            }
        }
    }
    for (uint k = 0; k < 4 && first + k < n; k++) sums[first + k] = sum[k];
}
