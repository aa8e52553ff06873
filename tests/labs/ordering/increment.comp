#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint data[]; };
layout(push_constant) uniform Start { uint start; };

void main() {
    data[start + gl_LocalInvocationID.x] += 1;
}
