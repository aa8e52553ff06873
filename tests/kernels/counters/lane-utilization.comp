#version 450
// 48 lanes fill three quarters of one wave of 64, or of two of 32.
// run: --groups 2 --buffer 0=u32:96
// total: waves=2/4
layout(local_size_x = 8, local_size_y = 6) in;
layout(binding = 0) writeonly buffer Out { uint data[]; };

void main() {
    uint i = gl_LocalInvocationIndex;
    uint at = gl_WorkGroupID.x * 48 + i;  // counts: instructions=4/8 lane_utilization=0.75
    if (gl_LocalInvocationID.y < 2) {
        data[at] = i + 1;  // counts: instructions=4 lane_utilization=0.25/0.5 global_store_bytes=128
    }
}
