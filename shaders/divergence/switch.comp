#version 450
// Invocations take WAYS paths in turn, `streak` neighbours at a time. Each does the same work.

#include "path.glsl"

layout(local_size_x = 256) in;
layout(constant_id = 0) const uint WAYS = 64;

layout(binding = 0) readonly buffer Items { uint items[]; };
layout(binding = 1) writeonly buffer Results { uint results[]; };
layout(push_constant) uniform Shape { uint n; uint rounds; uint streak; };

// The compiler drops the paths that no one takes. A software driver needs half a minute for all 64.
#define CASE(K) case K: if (K < WAYS) { PATH(K, x) } break;
#define CASES_4(K) CASE(K) CASE(K + 1) CASE(K + 2) CASE(K + 3)
#define CASES_16(K) CASES_4(K) CASES_4(K + 4) CASES_4(K + 8) CASES_4(K + 12)

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= n) {
        return;
    }
    uint x = items[i];
    switch (i / streak % WAYS) {
        CASES_16(0u) CASES_16(16u) CASES_16(32u) CASES_16(48u)
    }
    results[i] = x;
}
