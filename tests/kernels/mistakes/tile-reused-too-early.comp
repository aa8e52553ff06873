#version 450
// run: --groups 1 --buffer 0=u32:128:iota
layout(local_size_x = 128) in;
layout(binding = 0) buffer Data { uint data[]; };
shared uint tile[128];

void main() {
    uint i = gl_LocalInvocationID.x;
    tile[i] = data[i];
    barrier();
    uint mirrored = tile[127 - i];  // finds: race
    // add: barrier();
    tile[i] = mirrored;  // against
}
