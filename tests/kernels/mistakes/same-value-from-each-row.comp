#version 450
// run: --groups 1 --buffer 0=u32:256
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) writeonly buffer Out { uint squares[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    // instead: uint i = gl_LocalInvocationIndex;
    squares[i] = i * i;  // finds: warning race // against
}
