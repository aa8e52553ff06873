#version 450
// run: --groups 1 --buffer 0=u32:8
// holds: 8, 8, 8
layout(local_size_x = 64) in;
layout(binding = 0) writeonly buffer Out { uint counts[]; };
shared uint bins[8];

void main() {
    uint i = gl_LocalInvocationID.x;
    // add: if (i < 8) bins[i] = 0;
    barrier();
    atomicAdd(bins[i % 8], 1);  // finds: uninitialized
    barrier();
    if (i < 8) counts[i] = bins[i];
}
