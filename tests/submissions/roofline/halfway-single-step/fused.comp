#version 450
// Stages a tile and its border in LDS, but still does one step in a dispatch.

layout(local_size_x = 256) in;
layout(constant_id = 0) const int TILE = 32;
layout(constant_id = 1) const int DEPTH = 4;

// The plate has n by n cells, stored row by row. Everything outside it stays at 0 for ever.
layout(binding = 0) readonly buffer Before { float before[]; };
layout(binding = 1) writeonly buffer After { float after[]; };
layout(push_constant) uniform Plate { int n; int steps; };

bool on_plate(ivec2 cell) {
    return uint(cell.x) < uint(n) && uint(cell.y) < uint(n);  // a negative number becomes a huge one
}

float load(ivec2 cell) {
    return on_plate(cell) ? before[cell.y * n + cell.x] : 0.0;
}

// One update: a cell's next value, in 6 FLOPs.
float update(float centre, float left, float right, float up, float down) {
    return 0.5 * centre + 0.125 * (left + right + up + down);
}

const int SIDE = TILE + 2;
shared float tile[SIDE][SIDE];

void main() {
    ivec2 corner = ivec2(gl_WorkGroupID.xy) * TILE;
    int first = int(gl_LocalInvocationIndex);

    for (int i = first; i < SIDE * SIDE; i += 256) {
        tile[i / SIDE][i % SIDE] = load(corner + ivec2(i % SIDE, i / SIDE) - 1);
    }
    barrier();

    for (int i = first; i < TILE * TILE; i += 256) {
        int x = i % TILE + 1, y = i / TILE + 1;
        ivec2 cell = corner + ivec2(x, y) - 1;
        if (on_plate(cell)) {
            after[cell.y * n + cell.x] = update(tile[y][x], tile[y][x - 1], tile[y][x + 1], tile[y - 1][x], tile[y + 1][x]);
        }
    }
}
