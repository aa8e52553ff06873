#version 450
// A workgroup has a quarter as many invocations as its square has results, and each keeps four sums.
const uint EDGE = 16;
const uint ROWS = 4;
layout(local_size_x = EDGE, local_size_y = EDGE / ROWS) in;
layout(binding = 0) readonly buffer A { float a[]; };
layout(binding = 1) readonly buffer B { float b[]; };
layout(binding = 2) writeonly buffer C { float c[]; };
layout(push_constant) uniform Size { uint n; };
shared float a_tile[EDGE][EDGE];
shared float b_tile[EDGE][EDGE];

void main() {
    uint x = gl_LocalInvocationID.x;
    uint top = gl_LocalInvocationID.y;
    uvec2 corner = EDGE * gl_WorkGroupID.xy;
    uint column = corner.x + x;
    vec4 sums = vec4(0.0);
    for (uint start = 0; start < n; start += EDGE) {
        for (uint y = top; y < EDGE; y += 4) {
            uint row = corner.y + y;
            a_tile[y][x] = row < n && start + x < n ? a[row * n + start + x] : 0.0;
            b_tile[y][x] = start + y < n && column < n ? b[(start + y) * n + column] : 0.0;
        }
        barrier();
        for (uint k = 0; k < EDGE; k++) {
            sums += vec4(a_tile[top][k], a_tile[top + 4][k], a_tile[top + 8][k], a_tile[top + 12][k]) * b_tile[k][x];
        }
        barrier();
    }
    for (uint i = 0; i < ROWS; i++) {
        uint row = corner.y + top + 4 * i;
        if (row < n && column < n) c[row * n + column] = sums[i];
    }
}
