#version 450
// Each half reaches the barrier once, but not in the same turn.
// run: --groups 1 --buffer 0=u32:128
// holds: 127, 126
layout(local_size_x = 128) in;
layout(binding = 0) buffer Out { uint data[]; };
shared uint tile[128];

void main() {
    uint i = gl_LocalInvocationID.x;
    for (uint turn = 0; turn < 2; turn++) {  // against
        if (i / 64 == turn) {
            tile[i] = i;
            barrier();  // finds: divergent-barrier
            // instead: } barrier(); {
        }
    }
    data[i] = tile[127 - i];
}
