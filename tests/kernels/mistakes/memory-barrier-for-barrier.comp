#version 450
// run: --groups 2 --buffer 0=u32:256:iota
layout(local_size_x = 128) in;
layout(binding = 0) buffer Data { uint data[]; };
shared uint tile[128];

void main() {
    uint i = gl_LocalInvocationID.x;
    tile[i] = data[gl_GlobalInvocationID.x];  // finds: race
    memoryBarrierShared();
    // instead: barrier();
    data[gl_GlobalInvocationID.x] = tile[127 - i];  // against
}
