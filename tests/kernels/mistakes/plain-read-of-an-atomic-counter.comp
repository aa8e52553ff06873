#version 450
// run: --groups 1 --buffer 0=u32:1
// holds: 128
layout(local_size_x = 128) in;
layout(binding = 0) writeonly buffer Out { uint total; };
shared uint count;

void main() {
    if (gl_LocalInvocationID.x == 0) count = 0;
    barrier();
    atomicAdd(count, 1);  // finds: race
    // add: barrier();
    if (gl_LocalInvocationID.x == 0) total = count;  // against
}
