#version 450
// Each word visits LDS, but is turned by strided loads from memory.

layout(binding = 0) readonly buffer A { uint a[]; };
layout(binding = 1) writeonly buffer T { uint t[]; };
layout(push_constant) uniform Shape { uint rows; uint columns; };

layout(local_size_x = 256) in;
layout(constant_id = 0) const uint HEIGHT = 32;
const uint WORDS = 1024;
const uint WIDTH = WORDS / HEIGHT;

shared uint tile[WORDS];

void main() {
    uint left = gl_WorkGroupID.x * WIDTH;
    uint top = gl_WorkGroupID.y * HEIGHT;
    for (uint i = gl_LocalInvocationIndex; i < WORDS; i += 256) {
        uint x = left + i / HEIGHT, y = top + i % HEIGHT;
        if (y < rows && x < columns) {
            tile[i] = a[y * columns + x];
            t[x * rows + y] = tile[i];
        }
    }
}
