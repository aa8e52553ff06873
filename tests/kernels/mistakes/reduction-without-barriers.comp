#version 450
// run: --groups 1 --buffer 0=u32:256:iota
// holds: 32640, 1, 2
layout(local_size_x = 256) in;
layout(binding = 0) buffer Data { uint data[]; };
shared uint sums[256];

void main() {
    uint i = gl_LocalInvocationID.x;
    sums[i] = data[i];
    barrier();
    for (uint step = 128; step > 0; step /= 2) {
        if (i < step) sums[i] += sums[i + step];  // finds: race // against
        // add: barrier();
    }
    if (i == 0) data[0] = sums[0];
}
