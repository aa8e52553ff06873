#version 450
// Reads the weights well, but each row loads the vectors again.

layout(constant_id = 0) const uint VECTORS = 1;
layout(binding = 0) readonly buffer W { uvec4 weights[]; };
layout(binding = 1) readonly buffer Scales { uint scales[]; };
layout(binding = 2) readonly buffer X { vec4 x[]; };
layout(binding = 3) writeonly buffer Y { float y[]; };
layout(push_constant) uniform Shape { uint rows, columns, batch; };

float scale_of(uint index) { return unpackHalf2x16(scales[index / 2])[index % 2]; }

vec4 unpack(uvec4 block, uint part) {
    return vec4(uvec4(block[part % 4] >> part / 4 * 4) >> uvec4(0, 8, 16, 24) & 15) - 8.0;
}

layout(local_size_x = 4, local_size_y = 64) in;
shared float partial[64][4];

void main() {
    uint lane = gl_LocalInvocationID.x, team = gl_LocalInvocationID.y, row = gl_GlobalInvocationID.y;
    uint first = gl_WorkGroupID.x * VECTORS, count = min(VECTORS, batch - first), blocks = columns / 32;
    float sums[VECTORS];
    for (uint v = 0; v < count; v++) sums[v] = 0.0;

    for (uint start = 0; start < blocks; start += 4) {
        if (row < rows && start + lane < blocks) {
            uint at = row * blocks + start + lane;
            uvec4 block = weights[at];
            float scale = scale_of(at);
            for (uint part = 0; part < 8; part++) {
                vec4 w = unpack(block, part) * scale;
                for (uint v = 0; v < count; v++) sums[v] += dot(w, x[((first + v) * blocks + start + lane) * 8 + part]);
            }
        }
    }

    for (uint v = 0; v < count; v++) {
        partial[team][lane] = sums[v];
        barrier();
        if (lane == 0 && row < rows) {
            y[row * batch + first + v] = partial[team][0] + partial[team][1] + partial[team][2] + partial[team][3];
        }
        barrier();
    }
}
