#version 450
// A semicolon is missing.

layout(local_size_x = 256) in;
layout(constant_id = 0) const int TILE = 32;
layout(constant_id = 1) const int DEPTH = 4;
layout(binding = 0) readonly buffer Before { float before[]; };
layout(binding = 1) writeonly buffer After { float after[]; };
layout(push_constant) uniform Plate { int n; int steps; };

bool inside(int x, int y) { return x >= 0 && y >= 0 && x < n && y < n; }
float load(int x, int y) { return inside(x, y) ? before[y * n + x] : 0.0; }

void main() {
    after[0] = load(0, 0)
}
