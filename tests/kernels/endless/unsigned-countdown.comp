#version 450
// run: --groups 1 --buffer 0=u32:64 --step-limit 200000
// holds: 3, 3
layout(local_size_x = 64) in;
layout(binding = 0) buffer Out { uint greatest[]; };

void main() {
    uint most = 0;
    for (uint k = 3; k >= 0; k--) {  // finds: step-limit
        // instead: for (int k = 3; k >= 0; k--) {
        most = max(most, k % 4);
    }
    greatest[gl_LocalInvocationID.x] = most;
}
