#version 450
// Never moves on from the heads.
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
    while (any(notEqual(at, uvec4(0)))) {
        for (uint k = 0; k < 4; k++) {
            sum[k] += nodes[at[k]].value;
        }
    }
    for (uint k = 0; k < 4 && first + k < n; k++) sums[first + k] = sum[k];
}
