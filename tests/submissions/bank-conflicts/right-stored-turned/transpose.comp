#version 450
// A workgroup of 32 by 8 and a tile stored as in t, with a spare word after every 32.

layout(binding = 0) readonly buffer A { uint a[]; };
layout(binding = 1) writeonly buffer T { uint t[]; };
layout(push_constant) uniform Shape { uint rows; uint columns; };

layout(local_size_x = 32, local_size_y = 8) in;
layout(constant_id = 0) const uint HEIGHT = 32;
const uint WORDS = 1024;
const uint WIDTH = WORDS / HEIGHT;

shared uint tile[WORDS / 32][33];

void main() {
    uvec2 corner = gl_WorkGroupID.xy * uvec2(WIDTH, HEIGHT);
    for (uint line = gl_LocalInvocationID.y; line < 32; line += 8) {
        uint i = 32 * line + gl_LocalInvocationID.x;
        uvec2 at = min(corner + uvec2(i % WIDTH, i / WIDTH), uvec2(columns, rows) - 1);
        uint turned = i % WIDTH * HEIGHT + i / WIDTH;
        tile[turned / 32][turned % 32] = a[at.y * columns + at.x];
    }
    barrier();
    for (uint line = gl_LocalInvocationID.y; line < 32; line += 8) {
        uint i = 32 * line + gl_LocalInvocationID.x;
        uvec2 at = corner + uvec2(i / HEIGHT, i % HEIGHT);
        uint word = tile[line][gl_LocalInvocationID.x];
        if (at.x < columns && at.y < rows) {
            t[at.x * rows + at.y] = word;
        }
    }
}
