#version 450
// run: --groups 1 --buffer 0=u32:4096 --buffer 1=u8:64
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_scalar_block_layout : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Words { uint words[]; };
layout(binding = 0, scalar) readonly buffer Triples { uvec3 triples[]; };
layout(binding = 1) writeonly buffer Bytes { uint8_t bytes[]; };

void main() {
    uint i = gl_LocalInvocationID.x;
    uint sum = words[7];  // counts: global_load_sectors=1/2 global_load_bytes=256
    sum += words[63 - i];  // counts: global_load_sectors=4/8
    sum += words[i % 2 * 1024 + i / 2];  // counts: global_load_sectors=4/8
    sum += words[2 * i];  // counts: global_load_sectors=8/16
    uvec3 triple = triples[i];  // counts: global_load_requests=1/2 global_load_sectors=12/24
    bytes[i] = uint8_t(sum);  // counts: global_store_sectors=1/2 global_store_bytes=64
}
