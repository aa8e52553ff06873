#version 450
// run: --groups 1 --push three=3
// total: waves=2/4
layout(local_size_x = 128) in;
layout(push_constant) uniform Bound { uint three; };

void main() {
    uint i = gl_LocalInvocationID.x, sum = 0;
    if (three == 3) sum++;  // counts: divergent_branches=0
    if (i % 2 == 0) sum++;  // counts: divergent_branches=2/4
    if (i < 32) sum++;  // counts: divergent_branches=1/0
    if (i < 64) sum++;  // counts: divergent_branches=0
    for (uint k = 0; k < i % 4; k++) sum++;  // counts: divergent_branches=6/12
    switch (i % three) { case 0: sum++; break; case 1: sum--; }  // counts: divergent_branches=2/4
    switch (i % 2) { case 0: case 1: sum++; }  // counts: divergent_branches=0
}
