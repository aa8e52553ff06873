#version 450
// run: --groups 1 --buffer 0=u32:1
layout(local_size_x = 128) in;
layout(binding = 0) writeonly buffer Out { uint done; };

void main() {
    done = 1;  // finds: warning race // against
    // instead: if (gl_LocalInvocationID.x == 0) done = 1;
}
