#version 450
// run: --groups 1 --buffer 0=f32:4 --buffer 1=i16:4:iota
// holds: 3.0, 2.0, 150.0, 6.0
// Each cast also changes the kind of number, which glslang gets wrong with these extensions alone.
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_shader_8bit_storage : require
layout(local_size_x = 1) in;
layout(binding = 0) buffer X { float x[]; };
layout(binding = 1) buffer N { float16_t h; uint16_t u; int16_t s; uint8_t b; int8_t c; };

void main() {
    h = float16_t(b);
    u = uint16_t(s);
    b = uint8_t(50.0 * float(h));
    c = int8_t(uint(u) * 3u);
    x[0] = float(h);
    x[1] = float(uint(u));
    x[2] = float(uint(b));
    x[3] = float(int(c));
}
