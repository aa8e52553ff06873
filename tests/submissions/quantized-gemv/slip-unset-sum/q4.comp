#version 450
// Eight lanes share a row, with sums that are never set to zero.
#extension GL_KHR_shader_subgroup_clustered : require

const uint ROWS = 64;
layout(constant_id = 0) const uint VECTORS = 1;  // from 1 to 8

layout(binding = 0) readonly buffer W { uvec4 weights[]; };     // a block each, row by row
layout(binding = 1) readonly buffer Scales { uint scales[]; };  // 16-bit floats, two in a word
layout(binding = 2) readonly buffer X { vec4 x[]; };            // vector by vector
layout(binding = 3) writeonly buffer Y { float y[]; };          // y[row * batch + vector]
layout(push_constant) uniform Shape { uint rows, columns, batch; };

// The scale of weights[index].
float scale_of(uint index) {
    return unpackHalf2x16(scales[index / 2] >> index % 2 * 16).x;
}

const uint PER_ROW = 8;
layout(local_size_x = ROWS * PER_ROW) in;

shared vec4 xs[VECTORS * 64];  // for each vector, part by part, eight blocks

void main() {
    uint t = gl_LocalInvocationID.x, k = t % PER_ROW;
    uint row = gl_WorkGroupID.y * ROWS + t / PER_ROW, v0 = gl_WorkGroupID.x * VECTORS;
    uint blocks = columns / 32, quads = columns / 4;

    float acc[VECTORS];

    for (uint b0 = 0; b0 < blocks; b0 += PER_ROW) {
        barrier();
        if (t < VECTORS * 64) {
            uint v = t / 64, j = t % 64;
            bool real = v0 + v < batch && b0 * 8 + j < quads;
            xs[v * 64 + j % 8 * 8 + j / 8] = real ? x[(v0 + v) * quads + b0 * 8 + j] : vec4(0.0);
        }
        barrier();

        // Past an edge the last row or block stands in: x is zero there, or the sum is not stored.
        uint at = min(row, rows - 1) * blocks + min(b0 + k, blocks - 1);
        uvec4 q = weights[at];
        float s = scale_of(at);
        for (uint p = 0; p < 8; p++) {
            vec4 w = s * (vec4(uvec4(q[p & 3] >> (p & 4)) >> uvec4(0, 8, 16, 24) & 15) - 8.0);
            for (uint v = 0; v < VECTORS; v++) acc[v] += dot(w, xs[v * 64 + p * 8 + k]);
        }
    }

    for (uint v = 0; v < VECTORS; v++) {
        float total = subgroupClusteredAdd(acc[v], PER_ROW);
        if (k == 0 && row < rows && v0 + v < batch) y[row * batch + v0 + v] = total;
    }
}
