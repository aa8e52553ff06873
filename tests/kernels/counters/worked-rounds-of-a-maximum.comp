#version 450
// A worked example of docs/counters.md.
// run: --groups 1 --buffer 0=u32:64:iota --buffer 1=u32:1
// total: load_rounds=20 flattened_load_rounds=3
layout(local_size_x = 1) in;
layout(binding = 0) readonly buffer Data { uint data[]; };
layout(binding = 1) writeonly buffer Result { uint result; };

void main() {
    uint most = 0;
    for (uint k = 0; k < 20; k++) { uint v = data[k]; if (v > most) most = v; }
    result = most;
}
