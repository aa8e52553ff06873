#version 450
// run: --groups 1 --buffer 0=u32:64:iota --buffer 1=u32:64
// holds: 0, 16843010
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint x[]; };
layout(binding = 1) buffer Out { uint y[]; };
shared uint words[64];

void main() {
    uint i = gl_GlobalInvocationID.x;
    uint packed, masked, unset;
    for (int k = 0; k < 4; k++) packed = bitfieldInsert(packed, x[i], 8 * k, 8);
    masked = masked & 0xffff0000u | x[i];
    float spare;
    words[i] = packHalf2x16(vec2(1.0, spare));
    barrier();
    y[i] = packed + (masked << 16 >> 16) + uint(unpackHalf2x16(words[63 - i]).x) + (unset | ~0u);
}
