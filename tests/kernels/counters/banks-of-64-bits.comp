#version 450
// Groups of 16 lanes. NVIDIA reads in groups of 32 if neighbours share their addresses.
// run: --groups 1
layout(local_size_x = 32) in;
shared vec2 pairs[64];

void main() {
    uint i = gl_LocalInvocationID.x;
    pairs[i] = vec2(1.0);  // counts: shared_store_requests=1 shared_bank_conflicts=0
    barrier();
    pairs[2 * i] = vec2(2.0);  // counts: shared_bank_conflicts=2
    barrier();
    vec2 sum = pairs[i];  // counts: shared_load_requests=1 shared_bank_conflicts=0
    sum += pairs[i / 2];  // counts: shared_bank_conflicts=0
    sum += pairs[i / 16 * 16];  // counts: shared_bank_conflicts=0/1
    sum += pairs[i / 16 * 16 + i % 2];  // counts: shared_bank_conflicts=0/1
    sum += pairs[i / 16 * 16 + i % 4];  // counts: shared_bank_conflicts=0
}
