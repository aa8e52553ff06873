#version 450
// The expected result of each demonstration: the sum of `count` floats that lie `gap` apart.

layout(local_size_x = 256) in;

layout(binding = 0) readonly buffer Source { float source[]; };
layout(binding = 1) writeonly buffer Result { float result[]; };
layout(push_constant) uniform Pattern { uint n; uint first; uint apart; uint count; uint gap; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= n) {
        return;
    }
    uint start = first + i * apart;
    precise float sum = source[start];
    for (uint k = 1; k < count; k++) {
        sum += source[start + k * gap];
    }
    result[i] = sum;
}
