#version 450
// run: --groups 100 --step-limit 200000
layout(local_size_x = 1024) in;
shared uint tile[1024];

void main() {
    for (uint step = 0; step < 1024; step *= 2) {  // finds: step-limit
        tile[gl_LocalInvocationID.x] = step;
        barrier();
    }
}
