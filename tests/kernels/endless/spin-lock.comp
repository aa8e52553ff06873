#version 450
// The lane that gets the lock waits for the rest of its wave, which waits for the lock.
// run: --groups 1 --buffer 0=u32:2 --step-limit 200000
// holds: 0, 64
layout(local_size_x = 64) in;
layout(binding = 0) buffer Guarded { uint lock, count; };

void main() {
    // add: for (uint turn = 0; turn < 64; turn++) if (turn == gl_LocalInvocationID.x)
    {
        while (atomicCompSwap(lock, 0, 1) != 0) {}  // finds: step-limit
        atomicAdd(count, 1);
        atomicExchange(lock, 0);
    }
}
