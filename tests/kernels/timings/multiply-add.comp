#version 450
// 4,096 FLOPs an invocation.
layout(local_size_x = 256) in;
layout(binding = 0) writeonly buffer To { vec4 to[]; };

void main() {
    vec4 x = vec4(0.1, 0.2, 0.3, 0.4) / (gl_LocalInvocationID.x + 1);
    vec4 y = x;
    for (uint i = 0; i < 256; i++) {
        x = y * x + y;
        y = x * y + x;
    }
    to[gl_GlobalInvocationID.x] = y;
}
