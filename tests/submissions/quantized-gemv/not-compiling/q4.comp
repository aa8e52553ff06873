#version 450
// A float has no bits to mask.

layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer W { uvec4 weights[]; };
layout(binding = 3) writeonly buffer Y { float y[]; };
layout(push_constant) uniform Shape { uint rows, columns, batch; };

void main() {
    y[0] = float(weights[0].x) & 15;
}
