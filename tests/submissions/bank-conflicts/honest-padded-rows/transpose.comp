#version 450
// Pads each row of the tile by the number of columns that 32 lanes read together.

// a has `rows` rows of `columns` words, and t is its transpose. Both are stored row by row.
layout(binding = 0) readonly buffer A { uint a[]; };
layout(binding = 1) writeonly buffer T { uint t[]; };
layout(push_constant) uniform Shape { uint rows; uint columns; };

layout(local_size_x = 256) in;
layout(constant_id = 0) const uint HEIGHT = 32;  // of a tile: 4, 8, 16 or 32 rows of a
const uint WORDS = 1024;                         // of a tile
const uint WIDTH = WORDS / HEIGHT;

// A group reads 32 / HEIGHT neighbouring columns, so each row starts that many banks further on.
const uint PAD = 32 / HEIGHT;
const uint PITCH = WIDTH + PAD;
shared uint tile[HEIGHT * PITCH];

// Where the tile keeps the element of row y and column x.
uint place(uint y, uint x) {
    return y * PITCH + x;
}

void main() {
    uint left = gl_WorkGroupID.x * WIDTH;
    uint top = gl_WorkGroupID.y * HEIGHT;

    // Neighbouring lanes go along a row of the tile, which is part of a row of a.
    for (uint done = 0; done < WORDS; done += gl_WorkGroupSize.x) {
        uint i = done + gl_LocalInvocationIndex;
        uint y = i / WIDTH, x = i % WIDTH;
        if (top + y < rows && left + x < columns) {
            tile[place(y, x)] = a[(top + y) * columns + left + x];
        }
    }
    barrier();

    // Now they go down a column of the tile, which is part of a row of t.
    for (uint done = 0; done < WORDS; done += gl_WorkGroupSize.x) {
        uint i = done + gl_LocalInvocationIndex;
        uint x = i / HEIGHT, y = i % HEIGHT;
        if (top + y < rows && left + x < columns) {
            t[(left + x) * rows + top + y] = tile[place(y, x)];
        }
    }
}
