#version 450
// run: --groups 1 --buffer 0=u32:3
// holds: 50462976, 1798, 9
#extension GL_EXT_shared_memory_block : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_scalar_block_layout : require
layout(local_size_x = 48) in;
layout(binding = 0) buffer X { uint x[]; };
shared Bytes { uint8_t bytes[48]; };
shared Halves { uint16_t halves[24]; };
layout(scalar) shared Triples { uvec3 triples[4]; };

void main() {
    bytes[gl_LocalInvocationIndex] = uint8_t(gl_LocalInvocationIndex);
    barrier();
    if (gl_LocalInvocationIndex == 0) {
        x[0] = triples[0].x;
        x[1] = halves[3];
        x[2] = (triples[1].x & 255) - 3;
    }
}
