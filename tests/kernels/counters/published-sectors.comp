#version 450
// The figures for NVIDIA are those of Kobzol/hardware-effects-gpu.
// run: --groups 1 --buffer 0=f32:1024
// total: global_load_requests=3 global_load_bytes=384
layout(local_size_x = 32) in;
layout(binding = 0) readonly buffer Data { float data[]; };

void main() {
    uint i = gl_LocalInvocationID.x;
    float sum = data[i];  // counts: global_load_sectors=2/4
    sum += data[i + 1];  // counts: global_load_sectors=3/5
    sum += data[32 * i];  // counts: global_load_sectors=32
}
