#version 450
// run: --groups 1
layout(local_size_x = 64) in;
shared vec4 table[1 << 26];  // finds: interface

void main() {
    table[gl_LocalInvocationID.x] = vec4(1.0);
}
