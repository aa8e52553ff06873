#version 450
// run: --groups 2 --buffer 0=u32:256:iota
// holds: 0, 1, 3, 6, 10
layout(local_size_x = 128) in;
layout(binding = 0) buffer Data { uint data[]; };
shared uint sums[2][128];

void main() {
    uint i = gl_LocalInvocationID.x, from = 0;
    sums[0][i] = data[gl_GlobalInvocationID.x];
    for (uint step = 1; step < 128; step *= 2, from ^= 1) {
        barrier();
        sums[from ^ 1][i] = sums[from][i] + (i >= step ? sums[from][i - step] : 0);
    }
    data[gl_GlobalInvocationID.x] = sums[from][i];
}
