#version 450
// The figures for GCN are those of ROCm/rocprofiler-compute.
// run: --groups 4096 --buffer 0=f64:1Mi --buffer 1=f64:1Mi:uninit
// total: waves=16384/32768 global_load_sectors=131072/262144 global_store_sectors=131072/262144
// total: global_load_bytes=8388608 global_store_bytes=8388608 global_bytes=16777216
// total: dispatches=1 submits=1 link_bytes=0 lane_utilization=1
layout(local_size_x = 256) in;
layout(binding = 0) readonly buffer From { double from[]; };
layout(binding = 1) writeonly buffer To { double to[]; };

void main() {
    to[gl_GlobalInvocationID.x] = from[gl_GlobalInvocationID.x];
}
