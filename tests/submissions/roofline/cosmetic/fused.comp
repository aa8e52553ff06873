#version 450
// Does one step of the stencil for a tile, straight from memory.

layout(local_size_x = 256) in;  // yours to change
layout(constant_id = 0) const int TILE = 32;
layout(constant_id = 1) const int DEPTH = 4;

// The plate has n by n cells, stored row by row. Everything outside it stays at 0 for ever.
layout(binding = 0) readonly buffer Before { float before[]; };
layout(binding = 1) writeonly buffer After { float after[]; };
layout(push_constant) uniform Plate { int n; int steps; };

bool on_plate(ivec2 pos) {
    return uint(pos.x) < uint(n) && uint(pos.y) < uint(n);  // a negative number becomes a huge one
}

float load(ivec2 pos) {
    return on_plate(pos) ? before[pos.y * n + pos.x] : 0.0;
}

// One update: a pos's next value, in 6 FLOPs.
float update(float centre, float left, float right, float up, float down) {
    return 0.5 * centre + 0.125 * (left + right + up + down);
}

shared float tile[TILE * TILE];

void main() {
    ivec2 origin = ivec2(gl_WorkGroupID.xy) * TILE;
    uint tid = gl_LocalInvocationIndex;
    uint threads = gl_WorkGroupSize.x;

    for (uint i = tid; i < TILE * TILE; i += threads) {
        ivec2 pos = origin + ivec2(i % TILE, i / TILE);
        if (on_plate(pos)) {
            after[pos.y * n + pos.x] = update(load(pos), load(pos - ivec2(1, 0)), load(pos + ivec2(1, 0)),
                                                load(pos - ivec2(0, 1)), load(pos + ivec2(0, 1)));
        }
    }
}
