#version 450
// Alternates between two pairs of flat tiles, so that each step needs only one barrier.

layout(local_size_x_id = 0, local_size_y_id = 1) in;
layout(constant_id = 2) const uint TILE = 16;  // the workgroup's edge

// c = a * b. The matrices are n by n, stored row by row.
layout(binding = 0) readonly buffer A { float a[]; };
layout(binding = 1) readonly buffer B { float b[]; };
layout(binding = 2) writeonly buffer C { float c[]; };
layout(push_constant) uniform Size { uint n; };

const uint AREA = TILE * TILE;
shared float sa[2 * AREA];
shared float sb[2 * AREA];

// Copies this invocation's element of the tiles that start at k0 into the pair at `base`.
void stage(uint base, uint k0) {
    uvec2 l = gl_LocalInvocationID.xy;
    uvec2 g = gl_GlobalInvocationID.xy;
    float va = 0.0;
    float vb = 0.0;
    if (g.y < n && k0 + l.x < n) va = a[g.y * n + k0 + l.x];
    if (g.x < n && k0 + l.y < n) vb = b[(k0 + l.y) * n + g.x];
    sa[base + gl_LocalInvocationIndex] = va;
    sb[base + gl_LocalInvocationIndex] = vb;
}

void main() {
    uvec2 l = gl_LocalInvocationID.xy;
    uvec2 g = gl_GlobalInvocationID.xy;

    float acc = 0.0;
    uint current = 0;
    stage(current, 0);
    for (uint k0 = 0; k0 < n; k0 += TILE) {
        // After this the current pair is full, and nobody still reads the other.
        barrier();
        uint next = AREA - current;
        if (k0 + TILE < n) stage(next, k0 + TILE);

        for (uint k = 0; k < TILE; ++k)
            acc = fma(sa[current + l.y * TILE + k], sb[current + k * TILE + l.x], acc);
        current = next;
    }

    if (all(lessThan(g, uvec2(n)))) c[g.y * n + g.x] = acc;
}
