#version 450
// run: --groups 1 --buffer 0=u32:1 --step-limit 200000
layout(local_size_x = 256) in;
layout(binding = 0) buffer Count { uint count; };

void main() {
    for (;;) {  // finds: step-limit
        count++;  // finds: race // against
    }
}
