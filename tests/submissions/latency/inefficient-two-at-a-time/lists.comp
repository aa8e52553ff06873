#version 450
// Walks two lists together, and then the other two.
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
    for (uint pair = 0; pair < 4; pair += 2) {
        while ((at[pair] | at[pair + 1]) != 0) {
            Node a = nodes[at[pair]], b = nodes[at[pair + 1]];
            sum[pair] += a.value;
            sum[pair + 1] += b.value;
            at[pair] = a.next;
            at[pair + 1] = b.next;
        }
    }
    for (uint k = 0; k < 4 && first + k < n; k++) sums[first + k] = sum[k];
}
