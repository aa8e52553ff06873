#version 450
// The tile is read once, but each cell works out all its neighbours' steps again: bytes are paid for with work.

layout(local_size_x = 32, local_size_y = 32) in;
layout(constant_id = 0) const int TILE = 32;
layout(constant_id = 1) const int DEPTH = 4;
layout(binding = 0) readonly buffer Before { float before[]; };
layout(binding = 1) writeonly buffer After { float after[]; };
layout(push_constant) uniform Plate { int n; int steps; };

bool inside(int x, int y) { return x >= 0 && y >= 0 && x < n && y < n; }
float load(int x, int y) { return inside(x, y) ? before[y * n + x] : 0.0; }

shared float area[32][32];

void main() {
    int x = int(gl_LocalInvocationID.x), y = int(gl_LocalInvocationID.y);
    int gx = int(gl_WorkGroupID.x) * TILE - 4 + x, gy = int(gl_WorkGroupID.y) * TILE - 4 + y;
    area[y][x] = load(gx, gy);
    barrier();
    if (x < 4 || y < 4 || x >= 28 || y >= 28 || !inside(gx, gy)) {
        return;
    }
    float u[2][9][9];
    for (int j = 0; j < 9; j++) {
        for (int i = abs(j - 4); i < 9 - abs(j - 4); i++) {
            u[0][j][i] = area[y - 4 + j][x - 4 + i];
        }
    }
    for (int s = 1; s <= steps; s++) {
        int a = (s - 1) % 2;
        for (int j = s; j < 9 - s; j++) {
            for (int i = s + abs(j - 4); i < 9 - s - abs(j - 4); i++) {
                float around = u[a][j][i - 1] + u[a][j][i + 1] + u[a][j - 1][i] + u[a][j + 1][i];
                u[1 - a][j][i] = inside(gx - 4 + i, gy - 4 + j) ? 0.5 * u[a][j][i] + 0.125 * around : 0.0;
            }
        }
    }
    after[gy * n + gx] = u[steps % 2][4][4];
}
