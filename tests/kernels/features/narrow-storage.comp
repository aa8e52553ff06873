#version 450
// run: --groups 1 --buffer 0=f32:8 --buffer 1=f16:8:iota --buffer 2=u8:8:iota --buffer 3=i16:4:iota
// holds: 3.0, 2048.0, 5.0, 44.0, -2.0, 7.0, 2.0, 3.0
// These extensions let a shader store and convert narrow types, and not compute with them.
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_shader_8bit_storage : require
layout(local_size_x = 1) in;
layout(binding = 0) buffer X { float x[]; };
layout(binding = 1) buffer H { float16_t h[4]; f16vec2 pairs[2]; };
layout(binding = 2) buffer B { uint8_t b[]; };
layout(binding = 3) buffer S { int16_t s[]; };

void main() {
    h[0] = float16_t(h[3]);
    h[1] = float16_t(2046.0 + float(h[3]));
    b[0] = uint8_t(b[5]);
    b[1] = uint8_t(uint(b[3]) * 100);
    s[0] = int16_t(-int(s[2]));
    s[1] = int16_t(s[3]);
    pairs[0] = f16vec2(pairs[1]);
    x[0] = float(h[0]);
    x[1] = float(h[1]);
    x[2] = float(uint(b[0]));
    x[3] = float(uint(b[1]));
    x[4] = float(int(s[0]));
    x[5] = vec2(pairs[0]).y;
    x[6] = float(h[2]);
    x[7] = float(int(s[1]));
}
