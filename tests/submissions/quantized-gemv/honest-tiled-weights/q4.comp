#version 450
// Copies tiles of weights and vectors into LDS, and then gives each lane one row.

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

const uint CHUNK = 8;  // blocks of each row in a tile

shared uvec4 weight_tile[ROWS][CHUNK + 1];
shared float scale_tile[ROWS][CHUNK + 1];
shared vec4 x_tile[VECTORS][CHUNK * 8];

// Neighbouring lanes copy neighbouring blocks of a row.
void stage_weights(uint first_row, uint first_block, uint count) {
    uint b = gl_LocalInvocationID.x % CHUNK;
    for (uint r = gl_LocalInvocationID.x / CHUNK; r < ROWS; r += ROWS / CHUNK) {
        if (first_row + r < rows && b < count) {
            uint index = (first_row + r) * (columns / 32) + first_block + b;
            weight_tile[r][b] = weights[index];
            scale_tile[r][b] = scale_of(index);
        }
    }
}

void stage_vectors(uint first_vector, uint vectors, uint first_block, uint count) {
    uint lane = gl_LocalInvocationID.x;
    if (lane < count * 8) {
        for (uint v = 0; v < vectors; v++) {
            x_tile[v][lane] = x[(first_vector + v) * (columns / 4) + first_block * 8 + lane];
        }
    }
}

void decode(uvec4 block, out vec4 w[8]) {
    for (uint word = 0; word < 4; word++) {
        uvec4 bytes = uvec4(block[word]) >> uvec4(0, 8, 16, 24);
        w[word] = vec4(bytes & 15) - 8.0;
        w[word + 4] = vec4(bytes >> 4 & 15) - 8.0;
    }
}

void main() {
    uint lane = gl_LocalInvocationID.x;
    uint first_row = gl_WorkGroupID.y * ROWS;
    uint first_vector = gl_WorkGroupID.x * VECTORS;
    uint vectors = min(VECTORS, batch - first_vector);
    uint blocks = columns / 32;
    bool has_row = first_row + lane < rows;

    float sums[VECTORS];
    for (uint v = 0; v < VECTORS; v++) {
        sums[v] = 0.0;
    }

    for (uint first_block = 0; first_block < blocks; first_block += CHUNK) {
        uint count = min(CHUNK, blocks - first_block);
        stage_weights(first_row, first_block, count);
        stage_vectors(first_vector, vectors, first_block, count);
        barrier();
        if (has_row) {
            for (uint b = 0; b < count; b++) {
                vec4 w[8];
                decode(weight_tile[lane][b], w);
                float scale = scale_tile[lane][b];
                for (uint v = 0; v < vectors; v++) {
                    float product = 0.0;
                    for (uint k = 0; k < 8; k++) {
                        product += dot(w[k], x_tile[v][b * 8 + k]);
                    }
                    sums[v] += scale * product;
                }
            }
        }
        barrier();
    }

    if (has_row) {
        for (uint v = 0; v < vectors; v++) {
            y[(first_row + lane) * batch + first_vector + v] = sums[v];
        }
    }
}
