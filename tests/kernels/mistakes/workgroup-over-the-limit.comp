#version 450
// run: --groups 1 --buffer 0=u32:4096
layout(local_size_x = 64, local_size_y = 64) in;  // finds: interface
// instead: layout(local_size_x = 32, local_size_y = 32) in;
layout(binding = 0) writeonly buffer Data { uint data[]; };

void main() {
    data[gl_LocalInvocationIndex] = 1;
}
