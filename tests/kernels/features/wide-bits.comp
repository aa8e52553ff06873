#version 450
// run: --groups 1 --buffer 0=u64:2:iota
// holds: 41, 1
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 1) in;
layout(binding = 0) buffer X { uint64_t x[]; };

void main() {
    x[0] = bitCount((x[1] << 41) - 1);
}
