#version 450
// run: --groups 1 --buffer 0=i32:64:iota --buffer 1=i32:64
// holds: 4, 65, 36, 28
#extension GL_KHR_shader_subgroup_vote : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { int x[]; };
layout(binding = 1) buffer Out { int y[]; };

int second(int a, int b) { return b; }

void main() {
    uint i = gl_GlobalInvocationID.x;
    int n = x[i], unset, quotient = 60 / n;
    bool is_unset, is_small = quotient < 30, is_positive = n > 0;
    float root = sqrt(float(n - 1));
    ivec2 pair = ivec2(unset, n);
    int copies[2] = int[](unset, 1);
    y[i] = mix(0, quotient, is_positive) + pair.y + copies[1] + second(unset, 1);
    if (is_positive && is_small) y[i] += int(root);
    if (n >= 0 || is_unset) y[i]++;
    if (subgroupAny(n == 0 ? is_unset : true)) y[i]++;
    unset = 0;
    y[i] += unset;
}
