#version 450
// run: --groups 1
layout(local_size_x = 1) in;
layout(binding = 0) buffer X { float x; } all[2];  // finds: interface

void main() {
    all[0].x = all[1].x;
}
