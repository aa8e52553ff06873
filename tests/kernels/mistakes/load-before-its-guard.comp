#version 450
// run: --groups 2 --buffer 0=u32:100:iota --push n=100
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint data[]; };
layout(push_constant) uniform Size { uint n; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    uint value = data[i];  // finds: out-of-bounds
    // instead: uint value = i < n ? data[i] : 0;
    if (i < n) data[i] = 2 * value;
}
