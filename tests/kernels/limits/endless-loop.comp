#version 450
// run: --groups 1 --buffer 0=u32:64 --step-limit 200000
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint data[]; };

void main() {
    uint sum = 0;
    for (uint k = 10; k >= 0; k--) {  // finds: step-limit
        for (uint j = 0; j < 4; j++) sum += j;
    }
    data[gl_LocalInvocationID.x] = sum;
}
