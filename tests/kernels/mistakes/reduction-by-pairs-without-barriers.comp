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
    for (uint step = 1; step < 128; step *= 2) {
        uint left = 2 * step * i;
        if (left < 128) sums[left] += sums[left + step];  // finds: race // against
        // add: barrier();
    }
    if (i == 0) data[0] = sums[0];
}
