#version 450
// run: --groups 1 --buffer 0=u32:128:iota
// holds: 0, 1, 3, 6, 10
layout(local_size_x = 128) in;
layout(binding = 0) buffer Data { uint data[]; };
shared uint sums[128];

void main() {
    uint i = gl_LocalInvocationID.x;
    sums[i] = data[i];
    barrier();
    for (uint step = 1; step < 128; step *= 2) {
        if (i >= step) sums[i] += sums[i - step];  // finds: race // against
        // instead: uint left = i >= step ? sums[i - step] : 0; barrier(); sums[i] += left;
        barrier();
    }
    data[i] = sums[i];
}
