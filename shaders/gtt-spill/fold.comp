#version 450
// Folds a whole table into the sums. Each pass stirs what the last one left, so none can be left out
// or moved.

layout(local_size_x = 64) in;

layout(binding = 0) readonly buffer Table { uint table[]; };
layout(binding = 1) buffer Sums { uint sums[]; };

void main() {
    uint lane = gl_GlobalInvocationID.x;
    uint lanes = sums.length();
    if (lane >= lanes) {
        return;
    }
    uint sum = sums[lane];
    sum = (sum ^ (sum >> 7)) * 2654435761u;
    for (uint i = lane; i < table.length(); i += lanes) {
        sum += table[i];
    }
    sums[lane] = sum;
}
