#version 450
// run: --groups 1 --buffer 0=u32:128
layout(local_size_x = 128) in;
layout(binding = 0) writeonly buffer Out { uint data[]; };

void main() {
    uint i = gl_LocalInvocationID.x;
    if (i < 64) {
        // instead: if (gl_WorkGroupID.x == 0) {
        data[i] = 1;
        barrier();  // finds: divergent-barrier
    } else {
        barrier();  // against
    }
}
