#version 450
// The figures for NVIDIA are those of Kobzol/hardware-effects-gpu.
// run: --groups 1
layout(local_size_x = 32) in;
shared float tile[1024];

void main() {
    uint i = gl_LocalInvocationID.x;
    tile[i] = 1.0;  // counts: shared_store_requests=1 shared_bank_conflicts=0
    barrier();
    tile[32 * i] = 2.0;  // counts: shared_store_requests=1 shared_bank_conflicts=31
    float value = tile[32 * i];  // counts: shared_load_requests=1 shared_bank_conflicts=31
}
