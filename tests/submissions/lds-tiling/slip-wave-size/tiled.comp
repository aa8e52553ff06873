#version 450
#extension GL_KHR_shader_subgroup_basic : require
layout(local_size_x_id = 0, local_size_y_id = 1) in;
layout(constant_id = 2) const uint TILE = 16;
layout(binding = 0) readonly buffer A { float a[]; };
layout(binding = 1) readonly buffer B { float b[]; };
layout(binding = 2) writeonly buffer C { float c[]; };
layout(push_constant) uniform Size { uint n; };
shared float a_tile[TILE][TILE];
shared float b_tile[TILE][TILE];
void main() {
    uint x = gl_LocalInvocationID.x;
    uint y = (gl_SubgroupID * 64 + gl_SubgroupInvocationID) / TILE % TILE;
    uint column = gl_GlobalInvocationID.x;
    uint row = gl_GlobalInvocationID.y;
    float sum = 0.0;
    for (uint start = 0; start < n; start += TILE) {
        a_tile[y][x] = row < n && start + x < n ? a[row * n + start + x] : 0.0;
        b_tile[y][x] = start + y < n && column < n ? b[(start + y) * n + column] : 0.0;
        barrier();
        for (uint k = 0; k < TILE; k++) {
            sum += a_tile[y][k] * b_tile[k][x];
        }
        barrier();
    }
    if (row < n && column < n) {
        c[row * n + column] = sum;
    }
}
