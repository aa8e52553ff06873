#version 450
// run: --groups 1 --buffer 0=u32:64:iota --buffer 1=u32:1
// total: load_rounds=9 flattened_load_rounds=6 loop_steps=7
layout(local_size_x = 1) in;
layout(binding = 0) readonly buffer Next { uint next[]; };
layout(binding = 1) writeonly buffer Result { uint result; };

void main() {
    uint most = 0;
    for (uint k = 1; k < 5; k++) {  // counts: loop_steps=4
        uint value = next[k];
        if (value > most) most = value;  // counts: load_rounds=4 flattened_load_rounds=0
    }
    // A select needs its condition, and a branch around a load stays a branch.
    uint at = next[most];
    for (uint k = 0; k < 3; k++) {  // counts: loop_steps=3
        if (at != 0) at = next[k + 1];  // counts: load_rounds=3 flattened_load_rounds=3
    }
    result = next[at];
}
