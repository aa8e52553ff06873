#version 450
// Several time steps in a dispatch. Each workgroup writes one TILE by TILE square of `after`, as it is `steps` steps
// later than `before`. `steps` is DEPTH, or less in the last dispatch.

layout(local_size_x = 256) in;  // yours to change
layout(constant_id = 0) const int TILE = 32;
layout(constant_id = 1) const int DEPTH = 4;

// The plate has n by n cells, stored row by row. Everything outside it stays at 0 for ever.
layout(binding = 0) readonly buffer Before { float before[]; };
layout(binding = 1) writeonly buffer After { float after[]; };
layout(push_constant) uniform Plate { int n; int steps; };

bool on_plate(ivec2 cell) {
    return uint(cell.x) < uint(n) && uint(cell.y) < uint(n);  // a negative number becomes a huge one
}

float load(ivec2 cell) {
    return on_plate(cell) ? before[cell.y * n + cell.x] : 0.0;
}

// One update: a cell's next value, in 6 FLOPs.
float update(float centre, float left, float right, float up, float down) {
    return 0.5 * centre + 0.125 * (left + right + up + down);
}

void main(){ivec2 o=ivec2(gl_WorkGroupID.xy)*TILE; for(uint i=gl_LocalInvocationIndex;i<TILE*TILE;i+=256){ivec2 c=o+ivec2(i%TILE,i/TILE); if(on_plate(c)){float v=load(c); for(int s=0;s<steps;s++) v=update(v,v,v,v,v); after[c.y*n+c.x]=v;}}}