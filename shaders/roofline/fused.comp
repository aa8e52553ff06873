#version 450
// Several time steps in a dispatch. Each workgroup writes one TILE by TILE square of `after`, as it is `steps` steps
// later than `before`. `steps` is DEPTH, or less in the last dispatch.

layout(local_size_x = 256) in;  // yours to change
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

// BEGIN SOLUTION
// Heat moves one cell a step, so the tile depends on a halo of DEPTH cells on each side.
const int EDGE = TILE + 2 * DEPTH;

// A step reads one copy and writes the other, so one barrier a step is enough.
shared float area[2][EDGE * EDGE];

// END SOLUTION
void main() {
    ivec2 corner = ivec2(gl_WorkGroupID.xy) * TILE;
    uint first = gl_LocalInvocationIndex;
    uint stride = gl_WorkGroupSize.x;

    // BEGIN SOLUTION
    ivec2 origin = corner - DEPTH;
    for (uint i = first; i < EDGE * EDGE; i += stride) {
        area[0][i] = load(origin + ivec2(i % EDGE, i / EDGE));
    }
    barrier();

    // Each step spoils one more ring of the halo, but the damage never reaches the tile. Spoilt rows are left out.
    // Spoilt columns are worked out anyway: whole rows keep the lanes busy, and on consecutive banks.
    for (int step = 1; step <= steps; step++) {
        int to = step & 1;
        int from = 1 - to;
        for (uint i = step * EDGE + first; i < (EDGE - step) * EDGE; i += stride) {
            float next = update(area[from][i], area[from][i - 1], area[from][i + 1], area[from][i - EDGE],
                                area[from][i + EDGE]);
            area[to][i] = on_plate(origin + ivec2(i % EDGE, i / EDGE)) ? next : 0.0;
        }
        barrier();
    }

    for (uint i = first; i < TILE * TILE; i += stride) {
        ivec2 place = ivec2(i % TILE, i / TILE);
        ivec2 cell = corner + place;
        if (on_plate(cell)) {
            after[cell.y * n + cell.x] = area[steps & 1][(place.y + DEPTH) * EDGE + place.x + DEPTH];
        }
    }
    // STARTER
    // // TODO: this does one step, whatever `steps` says, so it is right only with `depth: 1` in params.yaml.
    // for (uint i = first; i < TILE * TILE; i += stride) {
    //     ivec2 cell = corner + ivec2(i % TILE, i / TILE);
    //     if (on_plate(cell)) {
    //         after[cell.y * n + cell.x] = update(load(cell), load(cell - ivec2(1, 0)), load(cell + ivec2(1, 0)),
    //                                             load(cell - ivec2(0, 1)), load(cell + ivec2(0, 1)));
    //     }
    // }
    // END SOLUTION
}
