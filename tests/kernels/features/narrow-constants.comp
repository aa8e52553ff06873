#version 450
// run: --groups 1 --buffer 0=f32:8 --buffer 1=i16:8
// holds: 3.0, 1.0, 3.0, -3.0, 2.0, 3.0, 4.0, 1.5
// With these extensions alone, glslang folds such constants to garbage, in a module that is valid.
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_shader_8bit_storage : require
layout(local_size_x = 1) in;
layout(binding = 0) buffer X { float x[]; };
layout(binding = 1) buffer N { f16vec2 pair; float16_t h[3]; uint16_t u; int16_t s; uint8_t b; };

void main() {
    h[0] = float16_t(3);
    h[1] = float16_t(true);
    h[2] = float16_t(1.5);
    u = uint16_t(3.7);
    s = int16_t(-3.0);
    b = uint8_t(2.0);
    pair = f16vec2(ivec2(3, 4));
    x[0] = float(h[0]);
    x[1] = float(h[1]);
    x[2] = float(uint(u));
    x[3] = float(int(s));
    x[4] = float(uint(b));
    x[5] = vec2(pair).x;
    x[6] = vec2(pair).y;
    x[7] = float(h[2]);
}
