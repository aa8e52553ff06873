#version 450
// run: --groups 4 --buffer 0=u32:8
// holds: 64, 64, 64
layout(local_size_x = 128) in;
layout(binding = 0) buffer Out { uint counts[]; };
shared uint bins[8];

void main() {
    uint i = gl_LocalInvocationID.x;
    if (i < 8) bins[i] = 0;
    barrier();
    atomicAdd(bins[i % 8], 1);
    barrier();
    if (i < 8) atomicAdd(counts[i], bins[i]);
}
