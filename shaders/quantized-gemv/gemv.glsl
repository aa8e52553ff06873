// y = W x for a batch of vectors x, in any format. The file that includes this one says what a uvec4 of W holds:
// PARTS groups of four weights, which unpack() gives, and which are multiplied by scale_of() its index.
//
// A workgroup has 64 rows and VECTORS vectors. A team of 16 lanes walks along four of the rows, 256 bytes of each
// at a step. A weight is loaded and unpacked once for all the vectors, and a value of x serves all four rows.

#extension GL_EXT_control_flow_attributes : require

const uint LANES = 16, TEAMS = 16;
layout(local_size_x = LANES, local_size_y = TEAMS) in;
layout(constant_id = 0) const uint VECTORS = 1;

layout(binding = 0) readonly buffer W { uvec4 weights[]; };  // row by row
layout(binding = 2) readonly buffer X { vec4 x[]; };         // vector by vector
layout(binding = 3) writeonly buffer Y { float y[]; };       // y[row * batch + vector]
layout(push_constant) uniform Shape { uint rows, columns, batch; };

shared vec4 partial[TEAMS][LANES + 1];

void main() {
    uint lane = gl_LocalInvocationID.x, team = gl_LocalInvocationID.y;
    uint first_row = 4 * gl_GlobalInvocationID.y, first_vector = gl_WorkGroupID.x * VECTORS;
    uint row_length = columns / (4 * PARTS);

    // Past the edge, the last row or vector stands in, so the loop needs no guard. Those sums are not stored.
    uvec4 starts = min(first_row + uvec4(0, 1, 2, 3), rows - 1) * row_length;
    vec4 sums[VECTORS];  // a component for each row
    [[unroll]] for (uint v = 0; v < VECTORS; v++) sums[v] = vec4(0.0);

    for (uint i = lane; i < row_length; i += LANES) {
        uvec4 words[4];
        vec4 scale;
        [[unroll]] for (uint r = 0; r < 4; r++) {
            words[r] = weights[starts[r] + i];
            scale[r] = scale_of(starts[r] + i);
        }
        [[unroll]] for (uint part = 0; part < PARTS; part++) {
            mat4 w;
            [[unroll]] for (uint r = 0; r < 4; r++) w[r] = unpack(words[r], part) * scale[r];
            w = transpose(w);  // now w[k] has a weight of each row
            [[unroll]] for (uint v = 0; v < VECTORS; v++) {
                vec4 values = x[min(first_vector + v, batch - 1) * (columns / 4) + i * PARTS + part];
                sums[v] = sums[v] + w[0] * values.x + w[1] * values.y + w[2] * values.z + w[3] * values.w;
            }
        }
    }

    // Each lane has a part of each sum. Four lanes of the team add them up, one for each row.
    [[unroll]] for (uint v = 0; v < VECTORS; v++) {
        partial[team][lane] = sums[v];
        barrier();
        if (lane < 4 && first_row + lane < rows && first_vector + v < batch) {
            float sum = 0.0;
            for (uint other = 0; other < LANES; other++) sum += partial[team][other][lane];
            y[(first_row + lane) * batch + first_vector + v] = sum;
        }
        barrier();
    }
}
