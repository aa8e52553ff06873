#version 450
#extension GL_EXT_control_flow_attributes : require
// As the tiled kernel, but each invocation keeps BLOCK by BLOCK sums in registers. The tiled kernel
// reads LDS twice for every multiply-add; this one reads it 2 * BLOCK times for BLOCK * BLOCK.

#include "matrix-product.glsl"

layout(local_size_x_id = 0, local_size_y_id = 1) in;
layout(constant_id = 2) const uint TILE = 16;  // the workgroup's edge
layout(constant_id = 3) const uint BLOCK = 4;

const uint EDGE = TILE * BLOCK;  // of the square of c that a workgroup computes
const uint DEPTH = 8;            // columns of a, and rows of b, in LDS at a time

shared float a_tile[EDGE][DEPTH];
shared float b_tile[DEPTH][EDGE];

float element_of_a(uint row, uint column) {
    return row < n && column < n ? a[row * n + column] : 0.0;
}

float element_of_b(uint row, uint column) {
    return row < n && column < n ? b[row * n + column] : 0.0;
}

void main() {
    uint x = gl_LocalInvocationID.x;
    uint y = gl_LocalInvocationID.y;
    uint left = gl_WorkGroupID.x * EDGE;
    uint top = gl_WorkGroupID.y * EDGE;

    // An invocation's elements lie TILE apart. Neighbouring lanes then use neighbouring banks of
    // LDS, and store to neighbouring addresses.
    float sums[BLOCK * BLOCK];
    [[unroll]] for (uint i = 0; i < BLOCK * BLOCK; i++) {
        sums[i] = 0.0;
    }

    for (uint start = 0; start < n; start += DEPTH) {
        for (uint i = gl_LocalInvocationIndex; i < EDGE * DEPTH; i += TILE * TILE) {
            a_tile[i / DEPTH][i % DEPTH] = element_of_a(top + i / DEPTH, start + i % DEPTH);
            b_tile[i / EDGE][i % EDGE] = element_of_b(start + i / EDGE, left + i % EDGE);
        }
        barrier();

        for (uint k = 0; k < DEPTH; k++) {
            float b_values[BLOCK];
            [[unroll]] for (uint j = 0; j < BLOCK; j++) {
                b_values[j] = b_tile[k][x + j * TILE];
            }
            [[unroll]] for (uint i = 0; i < BLOCK; i++) {
                float a_value = a_tile[y + i * TILE][k];
                [[unroll]] for (uint j = 0; j < BLOCK; j++) {
                    sums[i * BLOCK + j] += a_value * b_values[j];
                }
            }
        }
        barrier();
    }

    [[unroll]] for (uint i = 0; i < BLOCK; i++) {
        [[unroll]] for (uint j = 0; j < BLOCK; j++) {
            uint row = top + y + i * TILE;
            uint column = left + x + j * TILE;
            if (row < n && column < n) {
                c[row * n + column] = sums[i * BLOCK + j];
            }
        }
    }
}
