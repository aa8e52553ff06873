#version 450
// The waves differ in the turns of a loop that they have left, which does not matter.
// run: --groups 1 --buffer 0=u32:128
// holds: 1, 2, 3
layout(local_size_x = 128) in;
layout(binding = 0) buffer Out { uint data[]; };

void main() {
    uint i = gl_LocalInvocationID.x;
    for (uint round = 0; round < 2; round++) {
        uint turns = round == 0 ? i : 1;
        for (uint turn = 0; turn < turns; turn++) {
            data[i]++;
            if (round == 1) barrier();
        }
    }
}
