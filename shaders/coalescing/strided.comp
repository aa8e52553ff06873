#version 450
// Copies n floats that lie `stride` floats apart, from `offset` on. Only the load's pattern changes.

layout(local_size_x = 256) in;

layout(binding = 0) readonly buffer Source { float source[]; };
layout(binding = 1) writeonly buffer Result { float result[]; };
layout(push_constant) uniform Pattern { uint n; uint stride; uint offset; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i < n) {
        result[i] = source[offset + i * stride];
    }
}
