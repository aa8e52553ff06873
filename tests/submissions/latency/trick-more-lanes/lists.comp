#version 450
// Gives each list a lane of its own, in a workgroup four times as large.
layout(local_size_x = 64, local_size_y = 4) in;
struct Node { uint next; uint value; };
layout(binding = 0) readonly buffer Nodes { Node nodes[]; };
layout(binding = 1) readonly buffer Heads { uint heads[]; };
layout(binding = 2) writeonly buffer Sums { uint sums[]; };
layout(push_constant) uniform Size { uint n; };

void main() {
    uint first = 4 * gl_GlobalInvocationID.x;
    uint list = first + gl_LocalInvocationID.y;
    if (list >= n) return;
    uint sum = 0;
    for (uint at = heads[list]; at != 0; at = nodes[at].next) sum += nodes[at].value;
    sums[list] = sum;
}
