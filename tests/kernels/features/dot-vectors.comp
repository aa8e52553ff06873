#version 450
// run: --groups 1 --buffer 0=i32:8 --push a=127,2,-1,-128 --push b=2,-1,3,-2
// holds: 505, 34041, -31751, 761, 249, 252, 2147483647, 131327
#extension GL_EXT_integer_dot_product : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 1) in;
layout(binding = 0) buffer X { int x[]; };
layout(push_constant) uniform P { ivec4 a; ivec4 b; };

void main() {
    x[0] = dotEXT(i8vec4(a), i8vec4(b));
    x[1] = int(dotEXT(u8vec4(a), u8vec4(b)));
    x[2] = dotEXT(i8vec4(a), u8vec4(b));
    x[3] = dotEXT(u8vec4(a), i8vec4(b));
    x[4] = dotEXT(a.xyz, b.xyz);
    x[5] = int(dotEXT(i64vec2(a.xy), i64vec2(b.xy)));
    x[6] = dotAccSatEXT(i16vec2(a.xy), i16vec2(b.xy), 2147483600);
    x[7] = int(dotAccSatEXT(u16vec2(a.xy), u16vec2(b.xy), 3u));
}
