#version 450
// run: --groups 2 --buffer 0=u32:256:iota
// holds: 127, 126
layout(local_size_x = 128) in;
layout(binding = 0) coherent buffer Data { uint data[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    for (uint turn = 0; turn < 3; turn++) {
        uint value = data[i ^ 127];
        memoryBarrierBuffer();
        barrier();
        data[i] = value;
        groupMemoryBarrier();
        barrier();
    }
}
