#version 450
// One time step in a dispatch: the whole plate comes from memory and goes back, for 6 FLOPs a cell.

layout(local_size_x = 32, local_size_y = 8) in;

// The plate has n by n cells, stored row by row. Everything outside it stays at 0 for ever.
layout(binding = 0) readonly buffer Before { float before[]; };
layout(binding = 1) writeonly buffer After { float after[]; };
layout(push_constant) uniform Plate { int n; };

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

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    if (on_plate(cell)) {
        after[cell.y * n + cell.x] = update(load(cell), load(cell - ivec2(1, 0)), load(cell + ivec2(1, 0)),
                                            load(cell - ivec2(0, 1)), load(cell + ivec2(0, 1)));
    }
}
