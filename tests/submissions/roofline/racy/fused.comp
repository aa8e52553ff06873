#version 450
// No barrier keeps the next step from replacing cells that this one still reads.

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
    int gx = int(gl_WorkGroupID.x) * TILE - DEPTH + x, gy = int(gl_WorkGroupID.y) * TILE - DEPTH + y;
    float u = load(gx, gy);
    for (int s = 0; s < steps; s++) {
        area[y][x] = u;
        barrier();
        if (x > 0 && y > 0 && x < 31 && y < 31 && inside(gx, gy)) {
            u = 0.5 * u + 0.125 * (area[y][x - 1] + area[y][x + 1] + area[y - 1][x] + area[y + 1][x]);
        }
    }
    if (x >= DEPTH && y >= DEPTH && x < DEPTH + TILE && y < DEPTH + TILE && inside(gx, gy)) {
        after[gy * n + gx] = u;
    }
}
