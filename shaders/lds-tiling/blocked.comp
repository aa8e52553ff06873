#version 450
#extension GL_EXT_control_flow_attributes : require
// The tiled kernel, with three steps towards a card's peak:
// - Each invocation keeps BLOCK by BLOCK sums in registers, so a value from LDS serves BLOCK multiply-adds.
// - Every load and store moves a vec4, which takes a quarter of the instructions.
// - The next tiles are on their way from memory while these are multiplied.

#include "matrix-product.glsl"

layout(local_size_x_id = 0, local_size_y_id = 1) in;
layout(constant_id = 2) const uint TILE = 16;      // the workgroup's edge
layout(constant_id = 3) const uint BLOCK = 4;      // a multiple of 4
layout(constant_id = 4) const uint DEPTH = 16;     // columns of a, and rows of b, in a tile; a multiple of 4
layout(constant_id = 5) const uint STAGES = 2;     // tiles of each matrix in LDS: two save a barrier
layout(constant_id = 6) const bool ALIGNED = true; // n is a multiple of 4, so each row starts a vec4

// The same buffers, four floats at a time.
layout(binding = 0) readonly buffer A4 { vec4 a4[]; };
layout(binding = 1) readonly buffer B4 { vec4 b4[]; };
layout(binding = 2) writeonly buffer C4 { vec4 c4[]; };

const uint EDGE = TILE * BLOCK;  // of the square of c that a workgroup computes
// In vec4s: a row of a tile of a, one of b, one of an invocation's sums, and a whole tile.
const uint A_ROW = DEPTH / 4, B_ROW = EDGE / 4, SUM_ROW = BLOCK / 4, WHOLE = EDGE * A_ROW;
const uint SHARE = (WHOLE + TILE * TILE - 1) / (TILE * TILE);  // of a tile, for one invocation

shared vec4 a_tiles[STAGES * WHOLE];
shared vec4 b_tiles[STAGES * WHOLE];

vec4 a_next[SHARE], b_next[SHARE];
vec4 sums[BLOCK * SUM_ROW];

// Four neighbours in a row, with zeros beyond the matrix. GLSL cannot pass a buffer to a function.
#define FOUR(floats, vectors, row, column) \
    (row >= n || column >= n ? vec4(0.0) \
     : ALIGNED ? vectors[(row * n + column) / 4] \
     : vec4(floats[row * n + column], \
            column + 1 < n ? floats[row * n + column + 1] : 0.0, \
            column + 2 < n ? floats[row * n + column + 2] : 0.0, \
            column + 3 < n ? floats[row * n + column + 3] : 0.0))

vec4 from_a(uint row, uint column) { return FOUR(a, a4, row, column); }
vec4 from_b(uint row, uint column) { return FOUR(b, b4, row, column); }

// Starts the loads of this invocation's share. Nothing waits for them until `publish`.
void fetch(uvec2 corner, uint start) {
    [[unroll]] for (uint s = 0; s < SHARE; s++) {
        uint i = gl_LocalInvocationIndex + s * TILE * TILE;
        if (i < WHOLE) {
            a_next[s] = from_a(corner.y + i / A_ROW, start + i % A_ROW * 4);
            b_next[s] = from_b(start + i / B_ROW, corner.x + i % B_ROW * 4);
        }
    }
}

void publish(uint tile) {
    [[unroll]] for (uint s = 0; s < SHARE; s++) {
        uint i = gl_LocalInvocationIndex + s * TILE * TILE;
        if (i < WHOLE) {
            a_tiles[tile + i] = a_next[s];
            b_tiles[tile + i] = b_next[s];
        }
    }
}

// An invocation's rows lie TILE apart, and so do its vec4s in a row. Neighbouring lanes then use
// neighbouring banks of LDS, and store to neighbouring addresses.
void multiply(uint tile, uvec2 own) {
    [[unroll]] for (uint k = 0; k < A_ROW; k++) {
        mat4 b_values[SUM_ROW];  // four rows of b
        [[unroll]] for (uint j = 0; j < SUM_ROW; j++) {
            uint at = tile + 4 * k * B_ROW + own.x + j * TILE;
            b_values[j] = mat4(b_tiles[at], b_tiles[at + B_ROW], b_tiles[at + 2 * B_ROW], b_tiles[at + 3 * B_ROW]);
        }
        [[unroll]] for (uint i = 0; i < BLOCK; i++) {
            vec4 a_values = a_tiles[tile + (own.y + i * TILE) * A_ROW + k];
            [[unroll]] for (uint j = 0; j < SUM_ROW; j++) {
                vec4 sum = sums[i * SUM_ROW + j];
                sum = fma(a_values.xxxx, b_values[j][0], sum);
                sum = fma(a_values.yyyy, b_values[j][1], sum);
                sum = fma(a_values.zzzz, b_values[j][2], sum);
                sums[i * SUM_ROW + j] = fma(a_values.wwww, b_values[j][3], sum);
            }
        }
    }
}

void store(uint row, uint column, vec4 sum) {
    if (row >= n || column >= n) {
        return;
    }
    if (ALIGNED) {
        c4[(row * n + column) / 4] = sum;
        return;
    }
    [[unroll]] for (uint j = 0; j < 4; j++) {
        if (column + j < n) {
            c[row * n + column + j] = sum[j];
        }
    }
}

void main() {
    uvec2 own = gl_LocalInvocationID.xy, corner = gl_WorkGroupID.xy * EDGE;
    [[unroll]] for (uint i = 0; i < BLOCK * SUM_ROW; i++) {
        sums[i] = vec4(0.0);
    }

    fetch(corner, 0);
    for (uint start = 0; start < n; start += DEPTH) {
        uint tile = start / DEPTH % STAGES * WHOLE;
        publish(tile);
        barrier();
        fetch(corner, start + DEPTH);  // past the end, it loads nothing
        multiply(tile, own);
        // With two stages, the next turn's barrier comes before anyone replaces these tiles.
        if (STAGES == 1) {
            barrier();
        }
    }

    [[unroll]] for (uint i = 0; i < BLOCK; i++) {
        [[unroll]] for (uint j = 0; j < SUM_ROW; j++) {
            store(corner.y + own.y + i * TILE, corner.x + 4 * (own.x + j * TILE), sums[i * SUM_ROW + j]);
        }
    }
}
