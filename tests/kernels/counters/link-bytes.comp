#version 450
// A kernel reaches host memory in whole sectors.
// run: --groups 1 --buffer 0=u32:2048 --buffer 1=u32:64 --placement host
// total: link_bytes=4608/2560
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint values[]; };
layout(binding = 1) writeonly buffer Out { uint sums[]; };

void main() {
    uint i = gl_LocalInvocationID.x;
    uint sum = values[i];  // counts: link_bytes=256
    sum += values[32 * i];  // counts: link_bytes=4096/2048
    sums[i] = sum;  // counts: link_bytes=256
}
