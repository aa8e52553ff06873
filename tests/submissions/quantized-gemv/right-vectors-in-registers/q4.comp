#version 450
// Each lane keeps its columns of x in registers, and all 64 rows pass by. Subgroups add up.
#extension GL_KHR_shader_subgroup_arithmetic : require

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

layout(local_size_x = 64) in;
shared float totals[64][VECTORS];

void main() {
    uint first = gl_WorkGroupID.x * VECTORS, count = min(VECTORS, batch - first), blocks = columns / 32;
    uint first_row = gl_WorkGroupID.y * 64, height = min(64, rows - first_row), lane = gl_LocalInvocationID.x;
    for (uint v = 0; v < count; v++) totals[lane][v] = 0.0;
    barrier();

    for (uint start = 0; start < blocks; start += 64) {
        uint b = min(start + lane, blocks - 1);
        vec4 values[VECTORS][8];
        for (uint v = 0; v < count; v++) {
            for (uint part = 0; part < 8; part++) values[v][part] = x[((first + v) * blocks + b) * 8 + part];
        }
        for (uint r = 0; r < height; r++) {
            uvec4 block = weights[(first_row + r) * blocks + b];
            float scale = start + lane < blocks ? scale_of((first_row + r) * blocks + b) : 0.0;
            for (uint v = 0; v < count; v++) {
                float sum = 0.0;
                for (uint part = 0; part < 8; part++) sum += dot(unpack(block, part), values[v][part]);
                sum = subgroupAdd(scale * sum);
                for (uint wave = 0; wave < gl_NumSubgroups; wave++) {
                    if (wave == gl_SubgroupID && subgroupElect()) totals[r][v] += sum;
                    barrier();
                }
            }
        }
    }
    for (uint v = 0; v < count && lane < height; v++) y[(first_row + lane) * batch + first + v] = totals[lane][v];
}
