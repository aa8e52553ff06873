#version 450
// The loop over a row never moves on.

layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer W { uvec4 weights[]; };
layout(binding = 3) writeonly buffer Y { float y[]; };
layout(push_constant) uniform Shape { uint rows, columns, batch; };

void main() {
    uint row = gl_WorkGroupID.y * 64 + gl_LocalInvocationID.x;
    if (row >= rows) return;
    float sum = 0.0;
    for (uint b = 0; b < columns / 32; b *= 2) sum += float(weights[b].x & 15) - 8.0;
    y[row * batch] = sum;
}
