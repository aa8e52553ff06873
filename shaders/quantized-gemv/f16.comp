#version 450
// 16-bit floats: eight weights in a load. The arithmetic stays in 32 bits.

const uint PARTS = 2;

float scale_of(uint index) { return 1.0; }

vec4 unpack(uvec4 words, uint part) {
    return vec4(unpackHalf2x16(words[2 * part]), unpackHalf2x16(words[2 * part + 1]));
}

#include "gemv.glsl"
