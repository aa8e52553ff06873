#version 450
// A square workgroup walks over a region that shrinks by one ring a step.

layout(local_size_x = 16, local_size_y = 16) in;
layout(constant_id = 0) const int TILE = 32;
layout(constant_id = 1) const int DEPTH = 4;
layout(binding = 0) readonly buffer Before { float before[]; };
layout(binding = 1) writeonly buffer After { float after[]; };
layout(push_constant) uniform Plate { int n; int steps; };

bool inside(int x, int y) { return x >= 0 && y >= 0 && x < n && y < n; }
float load(int x, int y) { return inside(x, y) ? before[y * n + x] : 0.0; }

const int EDGE = TILE + 2 * DEPTH;
shared float area[2][EDGE][EDGE];

void main() {
    int lx = int(gl_LocalInvocationID.x), ly = int(gl_LocalInvocationID.y);
    int left = int(gl_WorkGroupID.x) * TILE - DEPTH, top = int(gl_WorkGroupID.y) * TILE - DEPTH;
    for (int y = ly; y < EDGE; y += 16) {
        for (int x = lx; x < EDGE; x += 16) {
            area[0][y][x] = load(left + x, top + y);
        }
    }
    barrier();
    for (int s = 1; s <= steps; s++) {
        int a = (s - 1) % 2;
        for (int y = s + ly; y < EDGE - s; y += 16) {
            for (int x = s + lx; x < EDGE - s; x += 16) {
                float around = area[a][y][x - 1] + area[a][y][x + 1] + area[a][y - 1][x] + area[a][y + 1][x];
                area[1 - a][y][x] = inside(left + x, top + y) ? 0.5 * area[a][y][x] + 0.125 * around : 0.0;
            }
        }
        barrier();
    }
    for (int y = DEPTH + ly; y < DEPTH + TILE; y += 16) {
        for (int x = DEPTH + lx; x < DEPTH + TILE; x += 16) {
            if (inside(left + x, top + y)) {
                after[(top + y) * n + left + x] = area[steps % 2][y][x];
            }
        }
    }
}
