#version 450
// run: --groups 1 --buffer 0=u32:64 --step-limit 200000
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint data[]; };

void main() {
    for (uint k = 0; k < 4; k++) {
        for (uint j = 0; j < 4; k++) data[gl_LocalInvocationID.x] += k;  // finds: step-limit
    }
}
