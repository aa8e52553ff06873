#version 450
// Each lane multiplies one row of 4-bit weights by the vectors, one after the other.
#extension GL_EXT_control_flow_attributes : require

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

layout(local_size_x = ROWS) in;

shared vec4 x_tile[64];

void main() {
    uint row = gl_WorkGroupID.y * ROWS + gl_LocalInvocationID.x;
    uint v0 = gl_WorkGroupID.x * VECTORS;
    uint row_blocks = columns / 32;
    if (row >= rows) return;

    for (uint vector = v0; vector < min(v0 + VECTORS, batch); vector++) {
        float acc = 0.0;
        for (uint b = 0; b < row_blocks; b++) {
            uint index = row * row_blocks + b;
            uvec4 block = weights[index];
            float scale = scale_of(row * row_blocks + b);
            uint offset = (vector * row_blocks + b) * 8;
            for (uint word = 0; word < 4; word++) {
                uvec4 bytes = uvec4(block[word]) >> uvec4(0, 8, 16, 24);
                acc += scale * dot(vec4(bytes & 15) - 8.0, x[offset + word]);
                acc += scale * dot(vec4(bytes >> 4 & 15) - 8.0, x[offset + 4 + word]);
            }
        }
        y[row * batch + vector] = acc;
    }
}
