#version 450
// run: --groups 1 --buffer 0=f32:2048 --buffer 1=f32:512
layout(local_size_x = 32) in;
layout(binding = 0) readonly buffer In { vec4 a[32], b[32], c[32], d[32], e[64], f[32]; float g[64]; };
layout(binding = 1) writeonly buffer Out { vec4 whole[32]; float single[32]; };

void main() {
    uint i = gl_LocalInvocationID.x;
    float sum = a[i].x + a[i].y + a[i].w;  // counts: global_load_requests=1 global_load_bytes=384
    sum += e[i + 1].x + e[i + 1].y;  // counts: global_load_requests=1 global_load_sectors=9/17
    sum += f[i].x + f[31 - i].y;  // counts: global_load_requests=2
    sum += g[2 * i] + g[2 * i + 1];  // counts: global_load_requests=2
    sum += b[i].x; single[i] = sum; sum += b[i].y;  // counts: global_load_requests=2
    sum += c[i].x; barrier(); sum += c[i].y;  // counts: global_load_requests=2
    sum += d[i].x; if (i < 32) sum += d[i].y;  // counts: global_load_requests=2
    whole[i].x = sum; whole[i].y = sum;  // counts: global_store_requests=1 global_store_bytes=256
    sum += e[i].x; i++; sum += e[i].y;  // counts: global_load_requests=2
}
