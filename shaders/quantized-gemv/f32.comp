#version 450
// 32-bit floats: four weights in a load.

const uint PARTS = 1;

float scale_of(uint index) { return 1.0; }

vec4 unpack(uvec4 words, uint part) { return uintBitsToFloat(words); }

#include "gemv.glsl"
