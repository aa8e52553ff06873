#version 450
layout(local_size_x_id = 0) in;
layout(binding = 0) readonly buffer From { double from[]; };
layout(binding = 1) writeonly buffer To { double to[]; };

void main() {
    to[gl_GlobalInvocationID.x] = 1.5 * from[gl_GlobalInvocationID.x];
}
