#version 450
layout(local_size_x = 256) in;
layout(binding = 0) readonly buffer From { vec4 from[]; };
layout(binding = 1) writeonly buffer To { float to[]; };

void main() {
    vec4 sum = vec4(0);
    for (uint i = 0; i < 16; i++) {
        sum += from[(gl_WorkGroupID.x * 16 + i) * 256 + gl_LocalInvocationID.x];
    }
    to[gl_GlobalInvocationID.x] = dot(sum, vec4(1));
}
