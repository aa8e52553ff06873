#version 450
// Little's law. Each workgroup is a walker: it follows its own stretch of one cycle of blocks, and
// so has exactly one block of 1 KiB in flight. Only more walkers can bring more bandwidth.

layout(local_size_x = 64) in;

layout(binding = 0) readonly buffer Cycle { uvec4 cycle[]; };  // x is the next place; the rest is data
layout(binding = 1) buffer Places { uint places[]; };  // a run goes on from where the last one stopped
layout(binding = 2) writeonly buffer Sums { uint sums[]; };
layout(push_constant) uniform Size { uint steps; };

void main() {
    uint lane = gl_GlobalInvocationID.x;
    uint at = places[lane];
    uint sum = 0;
    for (uint i = 0; i < steps; i++) {
        uvec4 part = cycle[at];
        at = part.x;
        sum += part.y + part.z + part.w;
    }
    places[lane] = at;
    sums[lane] = sum;
}
