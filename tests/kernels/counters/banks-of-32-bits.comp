#version 450
// Two groups of 32 lanes, whether they are one wave or two.
// run: --groups 1
layout(local_size_x = 64) in;
shared float square[64][32], padded[64][33], line[128];

void main() {
    uint i = gl_LocalInvocationID.x;
    square[i][0] = 1.0;  // counts: shared_bank_conflicts=62 shared_store_requests=1/2
    padded[i][0] = 1.0;  // counts: shared_bank_conflicts=0
    line[2 * i] = 1.0;  // counts: shared_bank_conflicts=2
    barrier();
    float sum = square[5][0];  // counts: shared_bank_conflicts=0 shared_load_requests=1/2
    sum += square[i / 8][0];  // counts: shared_bank_conflicts=6
    sum += square[i / 32][0];  // counts: shared_bank_conflicts=0
    if (i < 3) sum += square[i][0];  // counts: shared_bank_conflicts=2 shared_load_requests=1
}
