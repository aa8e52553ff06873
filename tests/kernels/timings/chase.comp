#version 450
// One lane walks a ring of WORDS words in steps of 128 bytes. The buffer holds zeros, which each
// address waits for.
layout(local_size_x = 1) in;
layout(constant_id = 0) const uint WORDS = 1024;
layout(constant_id = 1) const uint LOADS = 0;
layout(binding = 0) readonly buffer Ring { uint ring[]; };
layout(binding = 1) writeonly buffer End { uint end; };

void main() {
    uint at = 0;
    for (uint load = 0; load < LOADS; load++) {
        at = (at + 32 + ring[at]) % WORDS;
    }
    end = at;
}
