#version 450
// run: --groups 1 --buffer 0=u32:32
// holds: 1065353216, 1073741824, 1077936128
// All blocks start at one address, and each has its own offsets.
#extension GL_EXT_shared_memory_block : require
layout(local_size_x = 32) in;
layout(binding = 0) buffer X { uint x[]; };
shared Floats { float floats[132]; };
layout(std140) shared Spaced { layout(offset = 16) uint spaced[32]; };

void main() {
    uint i = gl_LocalInvocationIndex;
    floats[4 + 4 * i] = i + 1;  // counts: shared_bank_conflicts=3
    barrier();
    x[i] = spaced[i];  // counts: shared_bank_conflicts=3 // total: shared_bytes=528
}
