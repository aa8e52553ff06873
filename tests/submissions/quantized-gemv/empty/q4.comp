#version 450
// Computes nothing.

layout(local_size_x = 64) in;

void main() {}
