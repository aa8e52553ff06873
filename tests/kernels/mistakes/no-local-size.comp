#version 450
// run: --groups 1 --buffer 0=u32:64
// add: layout(local_size_x = 64) in;
layout(binding = 0) writeonly buffer Data { uint data[]; };

void main() {  // finds: interface
    data[gl_GlobalInvocationID.x] = 1;
}
