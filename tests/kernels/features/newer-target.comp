#version 450
// run: --groups 1 --buffer 0=u32:2:iota
// holds: 7, 1
// With no extension named, only SPIR-V 1.6 has this instruction, which is OpUDot.
#extension GL_EXT_spirv_intrinsics : require
layout(local_size_x = 1) in;
layout(binding = 0) buffer X { uint x[]; };
spirv_instruction(capabilities = [6016, 6019], id = 4451) uint integerDot(uvec2 a, uvec2 b);

void main() {
    x[0] = integerDot(uvec2(x[1], 2), uvec2(1, 3));
}
