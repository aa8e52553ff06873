#version 450
layout(local_size_x = 8) in;
layout(binding = 0) writeonly buffer Out { uint values[]; };

void main() {
    // BEGIN SOLUTION
    values[gl_LocalInvocationIndex] = gl_LocalInvocationIndex;
    // END SOLUTION
}
