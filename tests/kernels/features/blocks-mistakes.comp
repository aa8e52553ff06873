#version 450
// run: --groups 1 --buffer 0=u32:32 --buffer 1=i32:32
// What is done through one block is seen through another.
#extension GL_EXT_shared_memory_block : require
layout(local_size_x = 32) in;
layout(binding = 0) buffer X { uint x[]; };
layout(binding = 1) buffer Y { int y[]; };
shared Signed { int first[32]; int second[32]; int third[32]; };
shared Unsigned { uint words[96]; };

void main() {
    uint i = gl_LocalInvocationIndex;
    first[i] = 1;  // against
    x[i] = words[31 - i];  // finds: race
    second[i] = 1 / y[i];  // finds: undefined
    x[i] += words[64 + i];  // finds: uninitialized
    y[i] = int(words[32 + i]);  // against
}
