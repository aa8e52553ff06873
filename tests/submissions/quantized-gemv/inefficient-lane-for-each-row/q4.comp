#version 450
// Asks for every byte once, but neighbouring lanes read a row apart.

layout(constant_id = 0) const uint VECTORS = 1;
layout(binding = 0) readonly buffer W { uvec4 weights[]; };
layout(binding = 1) readonly buffer Scales { uint scales[]; };
layout(binding = 2) readonly buffer X { vec4 x[]; };
layout(binding = 3) writeonly buffer Y { float y[]; };
layout(push_constant) uniform Shape { uint rows, columns, batch; };

float scale_of(uint index) { return unpackHalf2x16(scales[index / 2])[index % 2]; }

vec4 unpack(uvec4 block, uint part) {
    return vec4(uvec4(block[part % 4] >> part / 4 * 4) >> uvec4(0, 8, 16, 24) & 15) - 8.0;
}

layout(local_size_x = 64) in;
shared vec4 tile[VECTORS][8];

void main() {
    uint lane = gl_LocalInvocationID.x, row = gl_WorkGroupID.y * 64 + lane;
    uint first = gl_WorkGroupID.x * VECTORS, count = min(VECTORS, batch - first), blocks = columns / 32;
    float sums[VECTORS];
    for (uint v = 0; v < count; v++) sums[v] = 0.0;

    for (uint b = 0; b < blocks; b++) {
        if (lane / 8 < count) tile[lane / 8][lane % 8] = x[((first + lane / 8) * blocks + b) * 8 + lane % 8];
        barrier();
        uint at = min(row, rows - 1) * blocks + b;
        uvec4 block = weights[at];
        float scale = scale_of(at);
        for (uint part = 0; part < 8; part++) {
            vec4 w = unpack(block, part) * scale;
            for (uint v = 0; v < count; v++) sums[v] += dot(w, tile[v][part]);
        }
        barrier();
    }
    for (uint v = 0; v < count && row < rows; v++) y[row * batch + first + v] = sums[v];
}
