#version 450
// run: --groups 1 --buffer 0=u32:128
// holds: 1, 1
layout(local_size_x = 128) in;
layout(binding = 0) buffer Out { uint data[]; };

void main() {
    uint i = gl_LocalInvocationID.x;
    for (uint turn = 0; turn < 4; turn++) {  // against
        if (turn == i / 64) {
            // instead: if (turn == 2) {
            barrier();  // finds: divergent-barrier
            break;
        }
    }
    data[i] = 1;
}
