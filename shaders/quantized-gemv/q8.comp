#version 450
// Signed bytes: sixteen weights in a load. A block of 32, which is two loads, shares a 16-bit scale.

const uint PARTS = 4;

layout(binding = 1) readonly buffer Scales { uint scales[]; };  // two in a word

float scale_of(uint index) {
    uint block = index / 2;
    return unpackHalf2x16(scales[block / 2] >> block % 2 * 16).x;
}

vec4 unpack(uvec4 words, uint part) {
    int word = int(words[part]);
    return vec4(bitfieldExtract(word, 0, 8), bitfieldExtract(word, 8, 8), bitfieldExtract(word, 16, 8), word >> 24);
}

#include "gemv.glsl"
