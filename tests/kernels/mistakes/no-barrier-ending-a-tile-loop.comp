#version 450
// run: --groups 1 --buffer 0=u32:512:iota
layout(local_size_x = 128) in;
layout(binding = 0) buffer Data { uint data[]; };
shared uint tile[128];

void main() {
    uint i = gl_LocalInvocationID.x, sum = 0;
    for (uint start = 0; start < 512; start += 128) {
        tile[i] = data[start + i];  // against
        barrier();
        for (uint k = 0; k < 128; k++) {
            sum += tile[k];  // finds: race
        }
        // add: barrier();
    }
    data[i] = sum;
}
