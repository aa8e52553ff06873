#version 450
// Ten lanes, so each figure is ten times that of one invocation.
// run: --groups 1 --push x=2
layout(local_size_x = 10) in;
layout(push_constant) uniform Input { float x; };

void main() {
    uint i = gl_LocalInvocationID.x * 3 + 1;  // counts: flops=0 instructions=2
    float y = x * x + x;  // counts: flops=20 instructions=2
    y = fma(x, y, y);  // counts: flops=20 instructions=1
    vec4 v = vec4(x) * y;  // counts: flops=40 instructions=4
    y = dot(v, v);  // counts: flops=70
    v = mat4(x) * v;  // counts: flops=280
    if (i < 4) y -= x;  // counts: flops=1
}
