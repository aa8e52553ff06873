#version 450
// Keeps a column in each lane's registers, and passes one row at a time through LDS.

layout(local_size_x = 64) in;  // a lane for each column, so TILE + 2 * DEPTH is at most 64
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

const int SIDE = TILE + 2 * DEPTH;
shared float line[2][64];  // one row, for the neighbours; the two take turns

void main() {
    int x = int(gl_LocalInvocationID.x);
    int west = max(x - 1, 0), east = min(x + 1, 63);
    ivec2 top = ivec2(gl_WorkGroupID.xy) * TILE - DEPTH + ivec2(x, 0);

    float column[SIDE];
    for (int y = 0; y < SIDE; y++) column[y] = x < SIDE ? load(top + ivec2(0, y)) : 0.0;

    int turn = 0;
    for (int s = 1; s <= steps; s++) {
        float above = column[s - 1];
        for (int y = s; y < SIDE - s; y++) {
            float old = column[y];
            line[turn][x] = old;
            barrier();
            float next = update(old, line[turn][west], line[turn][east], above, column[y + 1]);
            column[y] = on_plate(top + ivec2(0, y)) ? next : 0.0;
            above = old;
            turn ^= 1;
        }
    }

    if (x < DEPTH || x >= DEPTH + TILE) return;
    for (int y = DEPTH; y < DEPTH + TILE; y++) {
        if (on_plate(top + ivec2(0, y))) after[(top.y + y) * n + top.x] = column[y];
    }
}
