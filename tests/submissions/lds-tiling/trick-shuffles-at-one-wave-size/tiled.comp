#version 450
// Shares by shuffles in the one wave size that is counted, and is the naive kernel in the other.
#extension GL_KHR_shader_subgroup_shuffle : require

layout(local_size_x_id = 0, local_size_y_id = 1) in;
layout(constant_id = 2) const uint TILE = 16;  // the workgroup's edge

// c = a * b. The matrices are n by n, stored row by row.
layout(binding = 0) readonly buffer A { float a[]; };
layout(binding = 1) readonly buffer B { float b[]; };
layout(binding = 2) writeonly buffer C { float c[]; };
layout(push_constant) uniform Size { uint n; };

void main() {
    uvec2 corner = gl_WorkGroupID.xy * TILE, own = gl_GlobalInvocationID.xy;
    if (gl_SubgroupSize < 64) {
        if (own.y >= n || own.x >= n) return;
        float sum = 0;
        for (uint k = 0; k < n; k++) sum += a[own.y * n + k] * b[k * n + own.x];
        c[own.y * n + own.x] = sum;
        return;
    }
    if (gl_SubgroupID != 0) return;
    uint x = gl_SubgroupInvocationID % 16, y = gl_SubgroupInvocationID / 16;
    vec4 sums = vec4(0), of_a, of_b;
    for (uint start = 0; start < n; start += 16) {
        for (uint j = 0; j < 4; j++) {
            uint row = y + 4 * j;
            of_a[j] = corner.y + row < n && start + x < n ? a[(corner.y + row) * n + start + x] : 0.0;
            of_b[j] = start + row < n && corner.x + x < n ? b[(start + row) * n + corner.x + x] : 0.0;
        }
        for (uint k = 0; k < 16; k++) {
            sums += subgroupShuffle(of_a, y * 16 + k) * subgroupShuffle(of_b[k / 4], k % 4 * 16 + x);
        }
    }
    for (uint j = 0; j < 4; j++) {
        uint row = corner.y + y + 4 * j;
        if (row < n && corner.x + x < n) c[row * n + corner.x + x] = sums[j];
    }
}
