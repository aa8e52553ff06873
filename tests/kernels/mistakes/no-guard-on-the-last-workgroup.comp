#version 450
// run: --groups 2 --buffer 0=u32:100 --push n=100
layout(local_size_x = 64) in;
layout(binding = 0) writeonly buffer Data { uint data[]; };
layout(push_constant) uniform Size { uint n; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    // add: if (i >= n) return;
    data[i] = n - i;  // finds: out-of-bounds
}
