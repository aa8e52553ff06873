#version 450
// run: --groups 3
// total: waves=6/12 barriers=30/60
layout(local_size_x = 100) in;

void main() {
    for (uint k = 0; k < 5; k++) {
        memoryBarrierShared();  // counts: barriers=0
        barrier();  // counts: barriers=30/60
    }
}
