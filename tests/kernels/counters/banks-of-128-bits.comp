#version 450
// Groups of 8 consecutive lanes, but AMD reads lanes 0 to 3 with 20 to 23, and so on.
// run: --groups 1
layout(local_size_x = 64) in;
shared vec4 quads[128];

void main() {
    uint i = gl_LocalInvocationID.x;
    quads[i] = vec4(1.0);  // counts: shared_store_requests=1/2 shared_bank_conflicts=0
    barrier();
    quads[2 * i] = vec4(2.0);  // counts: shared_bank_conflicts=8
    barrier();
    vec4 sum = quads[i];  // counts: shared_bank_conflicts=0
    sum += quads[i ^ (i >> 2 & 4)];  // counts: shared_bank_conflicts=8/0
    sum += quads[i % 4 + (i & 4) * 2 + (i & 16) / 4];  // counts: shared_bank_conflicts=0/8
    sum += quads[i / 8 * 8];  // counts: shared_bank_conflicts=8/4
}
