#version 450
// run: --groups 1
layout(local_size_x = 8) in;
layout(binding = 0, r32f) uniform image2D picture;  // finds: interface

void main() {
    imageStore(picture, ivec2(0), vec4(1.0));
}
