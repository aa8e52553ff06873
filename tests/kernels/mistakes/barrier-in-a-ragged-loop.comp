#version 450
// run: --groups 1 --buffer 0=u32:200:iota --push n=200
layout(local_size_x = 128) in;
layout(binding = 0) buffer Data { uint data[]; };
layout(push_constant) uniform Size { uint n; };

void main() {
    for (uint i = gl_LocalInvocationID.x; i < n; i += 128) {
        // instead: for (uint start = 0, i = gl_LocalInvocationID.x; start < n; start += 128, i += 128) {
        if (i < n) data[i] *= 2;
        barrier();  // finds: divergent-barrier
    }
}
