#version 450
// run: --groups 1 --buffer 0=u32:128:iota
// holds: 8128, 1, 2
layout(local_size_x = 128) in;
layout(binding = 0) buffer Data { uint data[]; };
shared uint sums[128];

void main() {
    uint i = gl_LocalInvocationID.x;
    sums[i] = data[i];
    barrier();
    for (uint step = 64; step > 0; step /= 2) {
        if (i < step) {
            sums[i] += sums[i + step];
            barrier();  // finds: divergent-barrier
            // instead:
        }
        // add: barrier();
    }
    if (i == 0) data[0] = sums[0];
}
