#version 450
// run: --groups 2 --buffer 0=f32:4 --buffer 1=u32:1 --push step=3
// total: global_load_requests=0 global_load_bytes=0 global_store_bytes=0 global_bytes=2560
layout(local_size_x = 64) in;
layout(binding = 0) uniform Factors { vec4 factors; };
layout(binding = 1) buffer Count { uint count; };
layout(push_constant) uniform Step { uint step; };
shared uint bins[64];

void main() {
    uint i = gl_LocalInvocationID.x;
    vec4 all = factors;  // counts: global_bytes=2048 global_load_sectors=0
    uint by = step;  // counts: global_bytes=0
    atomicAdd(count, by);  // counts: global_atomic_requests=2/4 global_bytes=512
    bins[i] = 0;
    barrier();  // counts: barriers=2/4
    atomicAdd(bins[i], 1);  // counts: shared_atomic_requests=2/4 shared_bank_conflicts=0
    atomicAdd(bins[i % 2 * 32], 1);  // counts: shared_bank_conflicts=4 shared_load_requests=0
}
