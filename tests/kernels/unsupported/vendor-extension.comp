#version 450
// run: --groups 1
#extension GL_AMD_shader_trinary_minmax : require  // finds: interface
layout(local_size_x = 1) in;
layout(binding = 0) buffer X { float x[]; };

void main() {
    x[0] = max3(x[1], x[2], x[3]);
}
