#version 450
// The starter with renamed variables and a padding constant that is not used.

// a has `rows` rows of `columns` words, and t is its transpose. Both are stored row by row.
layout(binding = 0) readonly buffer A { uint a[]; };
layout(binding = 1) writeonly buffer T { uint t[]; };
layout(push_constant) uniform Shape { uint rows; uint columns; };

layout(local_size_x = 256) in;
layout(constant_id = 0) const uint HEIGHT = 32;  // of a tile: 4, 8, 16 or 32 rows of a
const uint WORDS = 1024;                         // of a tile
const uint WIDTH = WORDS / HEIGHT;

const uint PAD = 1;
shared uint tile[WORDS];

// Where the tile keeps the element of row y and column x.
uint slot(uint y, uint x) {
    uint offset = y * WIDTH;
    return offset + x;
}

void main() {
    uint x0 = gl_WorkGroupID.x * WIDTH;
    uint y0 = gl_WorkGroupID.y * HEIGHT;

    // Neighbouring lanes go along a row of the tile, which is part of a row of a.
    for (uint base = 0; base < WORDS; base += gl_WorkGroupSize.x) {
        uint i = base + gl_LocalInvocationIndex;
        uint y = i / WIDTH, x = i % WIDTH;
        if (y0 + y < rows && x0 + x < columns) {
            tile[slot(y, x)] = a[(y0 + y) * columns + x0 + x];
        }
    }
    barrier();

    // Now they go down a column of the tile, which is part of a row of t.
    for (uint base = 0; base < WORDS; base += gl_WorkGroupSize.x) {
        uint i = base + gl_LocalInvocationIndex;
        uint x = i / HEIGHT, y = i % HEIGHT;
        if (y0 + y < rows && x0 + x < columns) {
            t[(x0 + x) * rows + y0 + y] = tile[slot(y, x)];
        }
    }
}
