#version 450
// The branch only chooses a value, so the finding comes when that value is stored.
// run: --groups 1 --buffer 0=i32:64:iota --buffer 1=i32:64
// holds: 0, 1, 2
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { int x[]; };
layout(binding = 1) buffer Out { int y[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    int least;
    // instead: int least = 0;
    int chosen = x[i];
    bool is_low = chosen < least;  // finds: uninitialized
    if (is_low) {  // against
        chosen = 0;
    }
    y[i] = chosen;
}
