#version 450
// run: --groups 1
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_bfloat16 : require  // finds: interface
layout(local_size_x = 1) in;
layout(binding = 0) buffer X { float x; bfloat16_t y; };

void main() {
    y = bfloat16_t(x);
}
