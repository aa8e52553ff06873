#version 450
// Each mended line goes to the very edge of the domain.
// run: --groups 1 --buffer 0=i32:64:iota --buffer 1=i32:64
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { int x[]; };
layout(binding = 1) buffer Out { int y[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    int n = x[i];
    y[i] = int(7u / uint(n));  // finds: undefined  // against
    // instead: y[i] = int(7u / uint(n + 1));
    y[i] = int(7u % uint(n));  // finds: undefined  // against
    // instead: y[i] = int(7u % uint(n + 1));
    y[i] = (n + 0x80000000) / -1;  // finds: undefined  // against
    // instead: y[i] = (n + 0x80000001) / -1;
    y[i] = 7 % n;  // finds: undefined  // against
    // instead: y[i] = 7 % (n + 1);
    y[i] = 7 % (-1 - n);  // finds: undefined  // against
    // instead: y[i] = 0 % (n + 1);
    y[i] = 7 >> n - 1;  // finds: undefined  // against
    // instead: y[i] = 7 >> n / 2;
    y[i] = int(7u >> n / 2 + 1);  // finds: undefined  // against
    // instead: y[i] = int(7u >> n / 2);
    y[i] = int(uint64_t(7) << n + 1);  // finds: undefined  // against
    // instead: y[i] = int(uint64_t(7) << n);
    y[i] = int(uint16_t(7) << n / 4 + 1);  // finds: undefined  // against
    // instead: y[i] = int(uint16_t(7) << n / 4);
    y[i] = 7 << (uint64_t(n) << 32);  // finds: undefined  // against
    // instead: y[i] = 7 << uint64_t(n / 2);
    y[i] = bitfieldExtract(n, n / 2, 2);  // finds: undefined  // against
    // instead: y[i] = bitfieldExtract(n, n / 2, 1);
    y[i] = int(bitfieldExtract(i, n / 2 - 1, 1));  // finds: undefined  // against
    // instead: y[i] = int(bitfieldExtract(i, n / 63 * 32, 0));
    y[i] = bitfieldInsert(n, 1, 1, n / 2 + 1);  // finds: undefined  // against
    // instead: y[i] = bitfieldInsert(n, 1, n / 63 * 32, 32 - n / 63 * 32);
    y[i] = clamp(5, n, 62);  // finds: undefined  // against
    // instead: y[i] = clamp(5, n, 63);
    y[i] = int(clamp(5u, 0u - i, 63u));  // finds: undefined  // against
    // instead: y[i] = int(clamp(5u, i, 0u - 1u));
}
