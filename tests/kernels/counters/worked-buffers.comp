#version 450
// A worked example of docs/counters.md.
// run: --groups 1 --buffer 0=f32:1024 --buffer 1=f32:128 --buffer 2=u32:1 --placement host
// total: global_load_requests=4/8 global_load_bytes=1024 global_load_sectors=74/84
// total: global_store_requests=1/2 global_store_bytes=256 global_store_sectors=8/16
// total: global_atomic_requests=1/2 global_atomic_bytes=256
// total: global_bytes=1536 link_bytes=5312/3264
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer X { float x[]; };
layout(binding = 1) writeonly buffer Y { float y[]; };
layout(binding = 2) buffer Count { uint count; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    float a = x[i];  // counts: global_load_sectors=4/8
    float b = x[i + 1];  // counts: global_load_sectors=5/10
    float c = x[16 * i];  // counts: global_load_sectors=64
    float d = x[0];  // counts: global_load_sectors=1/2
    y[2 * i] = a + b + c + d;
    atomicAdd(count, 1);
}
