#version 450
// run: --groups 1 --buffer 0=u32:64 --spec 0=32
// holds: 4294967295, 4294967295
layout(local_size_x = 64) in;
layout(binding = 0) buffer Out { uint y[]; };
layout(constant_id = 0) const uint BITS = 8;
const uint MASK = (1u << BITS) - 1u;  // finds: undefined
// instead: const uint MASK = BITS < 32 ? (1u << BITS) - 1u : ~0u;

void main() {
    uint mask = MASK;
    y[gl_GlobalInvocationID.x] = mask;  // against
}
