#version 450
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

// BEGIN SOLUTION
// A team of 16 lanes walks along four rows, a block for each lane at a step. All teams need the same 512 columns
// of x at that step, and x is eight times as wide as a weight, so they fetch those together into LDS.
const uint LANES = 16, TEAMS = ROWS / 4;
layout(local_size_x = LANES, local_size_y = TEAMS) in;

// A block's eight vec4s lie a padded row apart, so that neighbouring lanes use different banks.
shared vec4 tile[VECTORS][8][LANES + 1];
shared vec4 partial[TEAMS][LANES + 1];

// The high halves of the bytes of four rows' words, as 16 * (q - 8): w[j] has byte j of each row. That is the signed
// byte with its top bit flipped and its low half cleared, so each weight costs little more than a conversion.
mat4 unpack(uvec4 words) {
    ivec4 bytes = ivec4((words ^ 0x80808080u) & 0xf0f0f0f0u);
    return mat4(bitfieldExtract(bytes, 0, 8), bitfieldExtract(bytes, 8, 8), bitfieldExtract(bytes, 16, 8), bytes >> 24);
}

void main() {
    uint lane = gl_LocalInvocationID.x, team = gl_LocalInvocationID.y;
    uint first_row = 4 * gl_GlobalInvocationID.y, first_vector = gl_WorkGroupID.x * VECTORS;
    uint blocks = columns / 32;

    // Past the edge, the last row, block or vector stands in.
    uvec4 starts = min(first_row + uvec4(0, 1, 2, 3), rows - 1) * blocks;
    vec4 sums[VECTORS];  // a component for each row
    [[unroll]] for (uint v = 0; v < VECTORS; v++) sums[v] = vec4(0.0);

    for (uint first = 0; first < blocks; first += LANES) {
        for (uint i = gl_LocalInvocationIndex; i < VECTORS * 8 * LANES; i += LANES * TEAMS) {
            uint v = i / (8 * LANES), k = i % (8 * LANES);
            uint vector = min(first_vector + v, batch - 1);
            tile[v][k % 8][k / 8] = x[vector * 8 * blocks + min(8 * first + k, 8 * blocks - 1)];
        }

        // These loads are under way while the workgroup meets at the barrier.
        uvec4 block[4], at = starts + min(first + lane, blocks - 1);
        vec4 scale;
        [[unroll]] for (uint r = 0; r < 4; r++) {
            block[r] = weights[at[r]];
            scale[r] = scale_of(at[r]);
        }
        barrier();

        scale *= first + lane < blocks ? 1.0 / 16.0 : 0.0;  // a block past the row's end adds nothing
        [[unroll]] for (uint k = 0; k < 4; k++) {
            uvec4 words = uvec4(block[0][k], block[1][k], block[2][k], block[3][k]);
            mat4 low = unpack(words << 4), high = unpack(words);
            // The scale goes on the sum of eight products. `high * b` is written out so that it extends that sum.
            [[unroll]] for (uint v = 0; v < VECTORS; v++) {
                vec4 a = tile[v][k][lane], b = tile[v][k + 4][lane];
                sums[v] += scale * (low * a + high[0] * b.x + high[1] * b.y + high[2] * b.z + high[3] * b.w);
            }
        }
        barrier();
    }

    // Each lane has a part of each sum. Four lanes of the team add them up, one for each row.
    [[unroll]] for (uint v = 0; v < VECTORS; v++) {
        partial[team][lane] = sums[v];
        barrier();
        if (lane < 4 && first_row + lane < rows && first_vector + v < batch) {
            float sum = 0.0;
            for (uint other = 0; other < LANES; other++) sum += partial[team][other][lane];
            y[(first_row + lane) * batch + first_vector + v] = sum;
        }
        barrier();
    }
}
// STARTER
// // TODO: this is right, but neighbouring lanes read a row apart, each vector reads the weights again, and each
// // row reads the vectors again.
// layout(local_size_x = ROWS) in;
//
// void main() {
//     uint row = gl_WorkGroupID.y * ROWS + gl_LocalInvocationID.x;
//     uint first_vector = gl_WorkGroupID.x * VECTORS;
//     uint blocks = columns / 32;
//     if (row >= rows) return;
//
//     for (uint vector = first_vector; vector < min(first_vector + VECTORS, batch); vector++) {
//         float sum = 0.0;
//         for (uint b = 0; b < blocks; b++) {
//             uvec4 block = weights[row * blocks + b];
//             float scale = scale_of(row * blocks + b);
//             uint at = (vector * blocks + b) * 8;
//             for (uint word = 0; word < 4; word++) {
//                 uvec4 bytes = uvec4(block[word]) >> uvec4(0, 8, 16, 24);
//                 sum += scale * dot(vec4(bytes & 15) - 8.0, x[at + word]);
//                 sum += scale * dot(vec4(bytes >> 4 & 15) - 8.0, x[at + 4 + word]);
//             }
//         }
//         y[row * batch + vector] = sum;
//     }
// }
// END SOLUTION
