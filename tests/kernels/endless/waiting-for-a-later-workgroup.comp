#version 450
// The other lanes never enter the loop, so this is no spin lock.
// run: --groups 2 --buffer 0=u32:1 --step-limit 200000
// holds: 2
layout(local_size_x = 64) in;
layout(binding = 0) buffer Arrivals { uint arrived; };

void main() {
    if (gl_LocalInvocationID.x == 0) {
        atomicAdd(arrived, 1);
        while (atomicOr(arrived, 0) < gl_NumWorkGroups.x) {}  // finds: step-limit
        // instead:
    }
    barrier();
}
