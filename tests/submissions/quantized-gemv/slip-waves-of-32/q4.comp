#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_EXT_control_flow_attributes : require
// y = W x for a batch of vectors x, with 4-bit weights.
//
// A row of W is columns / 32 blocks. A block is 16 bytes and a scale: byte j has weight j in its low four bits,
// and weight j + 16 in its high four. The bits q stand for (q - 8) * scale.
//
// A workgroup computes ROWS rows from gl_WorkGroupID.y * ROWS, for VECTORS vectors from gl_WorkGroupID.x * VECTORS.
// The last ones can reach past `rows` and `batch`. The workgroup's size is this file's choice.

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

layout(local_size_x = 256) in;
void main() {
    uint blocks = columns / 32, v0 = gl_WorkGroupID.x * VECTORS;
    for (uint r = gl_SubgroupID; r < ROWS; r += gl_NumSubgroups) {
        uint row = gl_WorkGroupID.y * ROWS + r;
        if (row >= rows) break;
        float sum[VECTORS];
        for (uint v = 0; v < VECTORS; v++) sum[v] = 0.0;
        for (uint b = gl_SubgroupInvocationID; b < blocks; b += 32) {
            uvec4 block = weights[row * blocks + b];
            float scale = scale_of(row * blocks + b);
            for (uint v = 0; v < VECTORS && v0 + v < batch; v++) {
                uint at = ((v0 + v) * blocks + b) * 8;
                for (uint word = 0; word < 4; word++) {
                    uvec4 bytes = uvec4(block[word]) >> uvec4(0, 8, 16, 24);
                    sum[v] += scale * (dot(vec4(bytes & 15) - 8.0, x[at + word]) + dot(vec4(bytes >> 4 & 15) - 8.0, x[at + 4 + word]));
                }
            }
        }
        for (uint v = 0; v < VECTORS && v0 + v < batch; v++) { float s = subgroupAdd(sum[v]); if (subgroupElect()) y[row * batch + v0 + v] = s; }
    }
}
