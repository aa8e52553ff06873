#version 450
// The halves agree on the turn of the inner loop, and not on that of the outer one.
// run: --groups 1 --buffer 0=u32:128
// holds: 4, 4
layout(local_size_x = 128) in;
layout(binding = 0) buffer Out { uint data[]; };

void meet() { barrier(); }  // finds: divergent-barrier

void main() {
    uint i = gl_LocalInvocationID.x;
    for (uint row = 0; row < 2; row++) {  // against
        uint columns = i / 64 == row ? 4 : 0;
        // instead: uint columns = 2;
        for (uint column = 0; column < columns; column++) {
            meet();
            data[i]++;
        }
    }
}
