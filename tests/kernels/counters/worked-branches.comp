#version 450
// A worked example of docs/counters.md.
// run: --groups 1
// total: divergent_branches=8/16 loop_steps=3
layout(local_size_x = 128) in;

void main() {
    uint i = gl_LocalInvocationID.x, sum = 0;
    if (i < 64) sum += 1;  // counts: divergent_branches=0
    if (i % 2 == 0) sum += 2;  // counts: divergent_branches=2/4
    for (uint k = 0; k < i % 4; k++) sum += k;  // counts: divergent_branches=6/12
}
