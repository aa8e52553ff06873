#version 450
// run: --groups 2 --buffer 0=u8:256:uninit --buffer 1=u16:256:iota
// holds: 1, 0, 3, 2
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 128) in;
layout(binding = 0) writeonly buffer Bytes { uint8_t bytes[]; };
layout(binding = 1) buffer Halves { uint16_t halves[]; };
shared uint8_t byte_tile[128];
shared uint16_t half_tile[128];

void main() {
    uint i = gl_LocalInvocationID.x, at = gl_GlobalInvocationID.x;
    byte_tile[i] = uint8_t(i);
    half_tile[i] = halves[at];
    barrier();
    bytes[at] = byte_tile[i ^ 1];
    halves[at] += half_tile[i ^ 1];
}
