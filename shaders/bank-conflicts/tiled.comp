#version 450
// A workgroup turns one tile in LDS, so that it reads and writes memory along rows. The strided access has
// not gone, though: it has moved to LDS, where a column of the tile lies in one bank.

#include "matrices.glsl"

layout(local_size_x = 256) in;
layout(constant_id = 0) const uint HEIGHT = 32;  // of a tile: 4, 8, 16 or 32 rows of a
const uint WORDS = 1024;                         // of a tile
const uint WIDTH = WORDS / HEIGHT;

shared uint tile[WORDS];

void main() {
    uint left = gl_WorkGroupID.x * WIDTH;
    uint top = gl_WorkGroupID.y * HEIGHT;

    // Neighbouring lanes go along a row of the tile, which is part of a row of a.
    for (uint done = 0; done < WORDS; done += gl_WorkGroupSize.x) {
        uint i = done + gl_LocalInvocationIndex;
        uint y = i / WIDTH, x = i % WIDTH;
        if (top + y < rows && left + x < columns) {
            tile[y * WIDTH + x] = a[(top + y) * columns + left + x];
        }
    }
    barrier();

    // Now they go down a column of the tile, which is part of a row of t.
    for (uint done = 0; done < WORDS; done += gl_WorkGroupSize.x) {
        uint i = done + gl_LocalInvocationIndex;
        uint x = i / HEIGHT, y = i % HEIGHT;
        if (top + y < rows && left + x < columns) {
            t[(left + x) * rows + top + y] = tile[y * WIDTH + x];
        }
    }
}
