#version 450
// run: --groups 2 --buffer 0=u32:128
layout(local_size_x = 64) in;
layout(binding = 0) writeonly buffer Out { uint data[]; };

void main() {
    data[gl_LocalInvocationID.x] = gl_WorkGroupID.x;  // finds: race // against
    // instead: data[gl_GlobalInvocationID.x] = gl_WorkGroupID.x;
}
