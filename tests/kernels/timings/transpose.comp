#version 450
// FORM 0 writes columns straight to memory, 1 goes through a tile in LDS, and 2 pads that tile.
layout(local_size_x = 32, local_size_y = 32) in;
layout(constant_id = 0) const uint FORM = 0;
layout(binding = 0) readonly buffer From { float from[]; };
layout(binding = 1) writeonly buffer To { float to[]; };
shared float tile[32][FORM == 2 ? 33 : 32];

void main() {
    uint edge = 32 * gl_NumWorkGroups.x;
    uvec2 at = gl_GlobalInvocationID.xy;
    uvec2 own = gl_LocalInvocationID.xy;
    if (FORM == 0) {
        to[at.x * edge + at.y] = from[at.y * edge + at.x];
        return;
    }
    tile[own.y][own.x] = from[at.y * edge + at.x];
    barrier();
    at = 32 * gl_WorkGroupID.yx + own;
    to[at.y * edge + at.x] = tile[own.x][own.y];
}
