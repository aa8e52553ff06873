#version 450
// Reads each weight once for all the vectors, but still with one lane for each row and no LDS.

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

void main() {
    uint row = gl_WorkGroupID.y * ROWS + gl_LocalInvocationID.x;
    uint first_vector = gl_WorkGroupID.x * VECTORS;
    uint vectors = min(VECTORS, batch - first_vector);
    uint blocks = columns / 32;
    if (row >= rows) return;

    float sums[VECTORS];
    for (uint v = 0; v < VECTORS; v++) sums[v] = 0.0;

    for (uint b = 0; b < blocks; b++) {
        uvec4 block = weights[row * blocks + b];
        float scale = scale_of(row * blocks + b);
        for (uint word = 0; word < 4; word++) {
            uvec4 bytes = uvec4(block[word]) >> uvec4(0, 8, 16, 24);
            vec4 low = vec4(bytes & 15) - 8.0;
            vec4 high = vec4(bytes >> 4 & 15) - 8.0;
            for (uint v = 0; v < vectors; v++) {
                uint at = ((first_vector + v) * blocks + b) * 8;
                sums[v] += scale * (dot(low, x[at + word]) + dot(high, x[at + 4 + word]));
            }
        }
    }
    for (uint v = 0; v < vectors; v++) y[row * batch + first_vector + v] = sums[v];
}
