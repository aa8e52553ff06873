#version 450
// The store takes a row of t to be `columns` long instead of `rows`.

// a has `rows` rows of `columns` words, and t is its transpose. Both are stored row by row.
layout(binding = 0) readonly buffer A { uint a[]; };
layout(binding = 1) writeonly buffer T { uint t[]; };
layout(push_constant) uniform Shape { uint rows; uint columns; };

layout(local_size_x = 1024) in;
layout(constant_id = 0) const uint HEIGHT = 32;  // of a tile: 4, 8, 16 or 32 rows of a
const uint WORDS = 1024;                         // of a tile
const uint WIDTH = WORDS / HEIGHT;

shared uint tile[HEIGHT][WIDTH];

// Permutes each run of 32 words differently in each row, so no padding is needed.
uint swizzle(uvec2 p) { return p.x ^ (p.y * (32 / HEIGHT)); }

bool inside(uvec2 p) { return p.x < columns && p.y < rows; }

void main() {
    uint id = gl_LocalInvocationID.x;
    uvec2 origin = gl_WorkGroupID.xy * uvec2(WIDTH, HEIGHT);

    uvec2 p = uvec2(id % WIDTH, id / WIDTH);
    uvec2 g = origin + p;
    if (inside(g)) tile[p.y][swizzle(p)] = a[g.y * columns + g.x];

    barrier();

    p = uvec2(id / HEIGHT, id % HEIGHT);
    g = origin + p;
    if (inside(g)) t[g.x * columns + g.y] = tile[p.y][swizzle(p)];
}
