#version 450
// run: --groups 1 --buffer 0=u32:64
// refused: array.comp:9: too large for the model: `table`
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint data[]; };

void main() {
    uint table[1 << 28];
    table[data[0]] = 1;
    data[gl_LocalInvocationID.x] = table[data[1]];
}
