#version 450
// Loads a tile with its halo, and steps it between two LDS buffers over a shrinking region.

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

const int SIDE = TILE + 2 * DEPTH;
shared float cells[2][SIDE * SIDE];

void main() {
    ivec2 origin = ivec2(gl_WorkGroupID.xy) * TILE - DEPTH;
    int first = int(gl_LocalInvocationIndex);
    int stride = int(gl_WorkGroupSize.x);

    for (int i = first; i < SIDE * SIDE; i += stride) {
        cells[0][i] = load(origin + ivec2(i % SIDE, i / SIDE));
    }
    barrier();

    // Each step leaves one ring fewer of valid cells.
    int now = 0;
    for (int s = 1; s <= steps; s++) {
        for (int i = first; i < SIDE * SIDE; i += stride) {
            int x = i % SIDE, y = i / SIDE;
            if (min(x, y) >= s && max(x, y) < SIDE - s) {
                float next = update(cells[now][i], cells[now][i - 1], cells[now][i + 1],
                                    cells[now][i - SIDE], cells[now][i + SIDE]);
                cells[1 - now][i] = on_plate(origin + ivec2(x, y)) ? next : 0.0;
            }
        }
        now = 1 - now;
        barrier();
    }

    for (int i = first; i < TILE * TILE; i += stride) {
        ivec2 local = ivec2(i % TILE, i / TILE) + DEPTH;
        ivec2 cell = origin + local;
        if (on_plate(cell)) {
            after[cell.y * n + cell.x] = cells[now][local.y * SIDE + local.x];
        }
    }
}
