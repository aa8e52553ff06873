#version 450
// Each lane keeps a column in registers. LDS only passes values to the columns beside it.

layout(local_size_x = 64) in;
layout(constant_id = 0) const int TILE = 32;
layout(constant_id = 1) const int DEPTH = 4;
layout(binding = 0) readonly buffer Before { float before[]; };
layout(binding = 1) writeonly buffer After { float after[]; };
layout(push_constant) uniform Plate { int n; int steps; };

bool inside(int x, int y) { return x >= 0 && y >= 0 && x < n && y < n; }
float load(int x, int y) { return inside(x, y) ? before[y * n + x] : 0.0; }

const int EDGE = TILE + 2 * DEPTH;  // 64, by params.yaml
shared float area[EDGE][EDGE];

void main() {
    int x = int(gl_LocalInvocationID.x);
    int gx = int(gl_WorkGroupID.x) * TILE - DEPTH + x, top = int(gl_WorkGroupID.y) * TILE - DEPTH;
    float u[EDGE];
    for (int y = 0; y < EDGE; y++) {
        u[y] = load(gx, top + y);
    }
    for (int s = 0; s < steps; s++) {
        for (int y = 0; y < EDGE; y++) {
            area[y][x] = u[y];
        }
        barrier();
        float up = u[0];
        for (int y = 1; y < EDGE - 1; y++) {
            float around = area[y][max(x - 1, 0)] + area[y][min(x + 1, EDGE - 1)] + up + u[y + 1];
            up = u[y];
            u[y] = inside(gx, top + y) ? 0.5 * up + 0.125 * around : 0.0;
        }
        barrier();
    }
    for (int y = DEPTH; y < DEPTH + TILE; y++) {
        if (x >= DEPTH && x < DEPTH + TILE && inside(gx, top + y)) {
            after[(top + y) * n + gx] = u[y];
        }
    }
}
