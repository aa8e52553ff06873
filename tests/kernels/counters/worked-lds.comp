#version 450
// A worked example of docs/counters.md.
// run: --groups 1
// total: shared_bytes=512 shared_bank_conflicts=10 shared_atomic_requests=1/2
// total: shared_store_requests=2/4 shared_store_bytes=512
// total: shared_load_requests=3/6 shared_load_bytes=768
layout(local_size_x = 64) in;
shared uint words[128];

void main() {
    uint i = gl_LocalInvocationID.x;
    words[2 * i] = i;  // counts: shared_bank_conflicts=2
    words[2 * i + 1] = i;  // counts: shared_bank_conflicts=2
    barrier();
    uint a = words[i];  // counts: shared_bank_conflicts=0
    uint b = words[0];  // counts: shared_bank_conflicts=0
    uint c = words[32 * (i % 4)];  // counts: shared_bank_conflicts=6
    barrier();
    atomicAdd(words[i], a + b + c);  // counts: shared_bank_conflicts=0
}
