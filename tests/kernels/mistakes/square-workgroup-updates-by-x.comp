#version 450
// run: --groups 4 --buffer 0=u32:1024:iota
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) buffer Data { uint data[]; };

void main() {
    data[gl_GlobalInvocationID.x] *= 2;  // finds: race // against
    // instead: data[64 * gl_GlobalInvocationID.y + gl_GlobalInvocationID.x] *= 2;
}
