#version 450
// Steps one LDS array in place, with no barrier between reading the old values and writing the new.

layout(local_size_x = 16, local_size_y = 16) in;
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
const int EACH = (SIDE + 15) / 16;  // cells of an invocation, along each axis
shared float area[SIDE][SIDE];

bool interior(ivec2 p) {
    return p.x > 0 && p.y > 0 && p.x < SIDE - 1 && p.y < SIDE - 1;
}

// The rim is never updated. Its error moves in a cell a step, and does not reach the tile.
void step_once(ivec2 me, ivec2 origin) {
    float fresh[EACH * EACH];
    for (int j = 0; j < EACH; j++) {
        for (int i = 0; i < EACH; i++) {
            ivec2 p = me + 16 * ivec2(i, j);
            float value = 0.0;
            if (interior(p) && on_plate(origin + p)) {
                value = update(area[p.y][p.x], area[p.y][p.x - 1], area[p.y][p.x + 1],
                               area[p.y - 1][p.x], area[p.y + 1][p.x]);
            }
            fresh[j * EACH + i] = value;
        }
    }
    for (int j = 0; j < EACH; j++) {
        for (int i = 0; i < EACH; i++) {
            ivec2 p = me + 16 * ivec2(i, j);
            if (interior(p)) {
                area[p.y][p.x] = fresh[j * EACH + i];
            }
        }
    }
    barrier();
}

void main() {
    ivec2 me = ivec2(gl_LocalInvocationID.xy);
    ivec2 corner = ivec2(gl_WorkGroupID.xy) * TILE;
    ivec2 origin = corner - DEPTH;

    for (int y = me.y; y < SIDE; y += 16) {
        for (int x = me.x; x < SIDE; x += 16) {
            area[y][x] = load(origin + ivec2(x, y));
        }
    }
    barrier();

    for (int s = 0; s < steps; s++) {
        step_once(me, origin);
    }

    for (int y = me.y; y < TILE; y += 16) {
        for (int x = me.x; x < TILE; x += 16) {
            ivec2 cell = corner + ivec2(x, y);
            if (on_plate(cell)) {
                after[cell.y * n + cell.x] = area[y + DEPTH][x + DEPTH];
            }
        }
    }
}
