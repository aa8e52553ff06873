#version 450
// run: --groups 1 --buffer 0=i32:8 --push a=2164195967 --push b=4261674754
// holds: 505, 34041, -31751, 761, 2147483647, -2147483648, -1, 1505
// From the lowest byte on, `a` is 127, 2, -1, -128, and `b` is 2, -1, 3, -2.
#extension GL_EXT_integer_dot_product : require
layout(local_size_x = 1) in;
layout(binding = 0) buffer X { int x[]; };
layout(push_constant) uniform P { uint a; uint b; };

void main() {
    x[0] = dotPacked4x8EXT(int(a), int(b));
    x[1] = int(dotPacked4x8EXT(a, b));
    x[2] = dotPacked4x8EXT(int(a), b);
    x[3] = dotPacked4x8EXT(a, int(b));
    x[4] = dotPacked4x8AccSatEXT(int(a), int(b), 2147483600);
    x[5] = dotPacked4x8AccSatEXT(int(a), b, -2147483600);
    x[6] = int(dotPacked4x8AccSatEXT(a, b, 4294967000u));
    x[7] = dotPacked4x8AccSatEXT(int(a), int(b), 1000);
}
