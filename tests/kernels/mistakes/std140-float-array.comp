#version 450
// run: --groups 1 --buffer 0=f32:16:iota --buffer 1=f32:16
layout(local_size_x = 16) in;
layout(binding = 0, std140) readonly buffer Weights { float weights[16]; };  // finds: interface
// instead: layout(binding = 0, std430) readonly buffer Weights { float weights[16]; };
layout(binding = 1) writeonly buffer Out { float copy[]; };

void main() {
    copy[gl_GlobalInvocationID.x] = weights[gl_GlobalInvocationID.x];
}
