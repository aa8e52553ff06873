#version 450
// Teams walk along rows, but do not wait before the next chunk of the vectors is staged.

const uint ROWS = 64;
layout(constant_id = 0) const uint VECTORS = 1;  // from 1 to 8

layout(binding = 0) readonly buffer W { uvec4 weights[]; };     // a block each, row by row
layout(binding = 1) readonly buffer Scales { uint scales[]; };  // 16-bit floats, two in a word
layout(binding = 2) readonly buffer X { vec4 x[]; };            // vector by vector
layout(binding = 3) writeonly buffer Y { float y[]; };          // y[row * batch + vector]
layout(push_constant) uniform Shape { uint rows, columns, batch; };

// The scale of weights[index].
float scale_of(uint index) {
    return unpackHalf2x16(scales[index / 2] >> index % 2 * 16).x;
}

// A team walks along four rows, and each of its lanes takes one block of a chunk.
const uint LANES = 16, TEAMS = 16;
layout(local_size_x = LANES, local_size_y = TEAMS) in;

shared vec4 staged[VECTORS][LANES][9];  // eight vec4 a block, and one of padding
shared vec4 partial[TEAMS][LANES];

vec4 nibbles(uint word) {
    return vec4(uvec4(word) >> uvec4(0, 8, 16, 24) & 15) - 8.0;
}

void main() {
    uint lane = gl_LocalInvocationID.x, team = gl_LocalInvocationID.y;
    uint first_row = gl_WorkGroupID.y * ROWS + 4 * team;
    uint first_vector = gl_WorkGroupID.x * VECTORS;
    uint blocks = columns / 32;

    vec4 sums[VECTORS];  // a component for each row
    for (uint v = 0; v < VECTORS; v++) sums[v] = vec4(0.0);

    for (uint chunk = 0; chunk < blocks; chunk += LANES) {
        for (uint i = gl_LocalInvocationIndex; i < VECTORS * LANES * 8; i += LANES * TEAMS) {
            uint v = i / (LANES * 8), b = i / 8 % LANES, part = i % 8;
            uint vector = min(first_vector + v, batch - 1);
            if (chunk + b < blocks) staged[v][b][part] = x[(vector * blocks + chunk + b) * 8 + part];
        }
        barrier();

        if (chunk + lane < blocks) {
            for (uint r = 0; r < 4 && first_row + r < rows; r++) {
                uint index = (first_row + r) * blocks + chunk + lane;
                uvec4 block = weights[index];
                float scale = scale_of(index);
                for (uint word = 0; word < 4; word++) {
                    vec4 low = nibbles(block[word]), high = nibbles(block[word] >> 4);
                    for (uint v = 0; v < VECTORS; v++) {
                        sums[v][r] += scale * (dot(low, staged[v][lane][word]) + dot(high, staged[v][lane][word + 4]));
                    }
                }
            }
        }
    }

    for (uint v = 0; v < VECTORS; v++) {
        partial[team][lane] = sums[v];
        barrier();
        if (lane < 4 && first_row + lane < rows && first_vector + v < batch) {
            float total = 0.0;
            for (uint other = 0; other < LANES; other++) total += partial[team][other][lane];
            y[(first_row + lane) * batch + first_vector + v] = total;
        }
        barrier();
    }
}
