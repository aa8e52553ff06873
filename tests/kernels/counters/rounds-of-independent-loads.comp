#version 450
// run: --groups 1 --buffer 0=u32:64:iota --buffer 1=u32:1
// total: load_rounds=5
layout(local_size_x = 1) in;
layout(binding = 0) readonly buffer Next { uint next[]; };
layout(binding = 1) writeonly buffer Result { uint result; };

void main() {
    uint sum = 0;
    for (uint k = 0; k < 33; k++) sum += next[k];
    result = sum;
}
