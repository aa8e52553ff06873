#version 450
// run: --groups 1 --buffer 0=f32:1
// holds: 9.0
// A block ends with its last matrix, whose columns have padding between them.
#extension GL_EXT_shared_memory_block : require
layout(local_size_x = 1) in;
layout(binding = 0) buffer X { float x; };
shared Matrices { mat3 matrices[2]; };

void main() {
    matrices[1] = mat3(1, 2, 3, 4, 5, 6, 7, 8, 9);
    x = matrices[1][2].z;  // total: shared_bytes=92
}
