#version 450
// The divergent barrier is only a symptom.
// run: --groups 1 --buffer 0=i32:64:iota --buffer 1=i32:64
// holds: 1, 1
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { int x[]; };
layout(binding = 1) buffer Out { int y[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    bool is_done;
    // instead: bool is_done = false;
    if (i < 32) is_done = false;
    if (is_done) return;  // finds: uninitialized  // against
    barrier();
    y[i] = 1;
}
