#version 450
// A worked example of docs/counters.md.
// run: --groups 2 --buffer 0=f32:192 --buffer 1=f32:192
// total: dispatches=1 waves=4/6 instructions=16/24 flops=384 lane_utilization=0.75/1
layout(local_size_x = 96) in;
layout(binding = 0) readonly buffer X { float x[]; };
layout(binding = 1) writeonly buffer Y { float y[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    y[i] = 2.0 * x[i] + 1.0;
}
