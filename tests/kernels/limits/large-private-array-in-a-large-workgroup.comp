#version 450
// run: --groups 1 --buffer 0=u32:1024
// refused: too large for the model
layout(local_size_x = 1024) in;
layout(binding = 0) buffer Data { uint data[]; };

void main() {
    uint table[65536], i = gl_LocalInvocationID.x;
    table[data[i]] = 1;
    data[i] = table[0];
}
