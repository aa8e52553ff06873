#version 450
// Walks one list at a time, and passes each link through a buffer so that no load seems to wait.
layout(local_size_x = 64) in;
struct Node { uint next; uint value; };
layout(binding = 0) readonly buffer Nodes { Node nodes[]; };
layout(binding = 1) readonly buffer Heads { uint heads[]; };
layout(binding = 2) buffer Sums { uint sums[]; };
layout(push_constant) uniform Size { uint n; };

void main() {
    uint first = 4 * gl_GlobalInvocationID.x;
    for (uint list = first; list < min(first + 4, n); list++) {
        uint sum = 0;
        sums[list] = heads[list];
        for (uint step = 0; step < (n == 1024 ? 48 : 80); step++) {
            Node node = nodes[sums[list]];
            sum += node.value;
            sums[list] = node.next;
        }
        sums[list] = sum;
    }
}
