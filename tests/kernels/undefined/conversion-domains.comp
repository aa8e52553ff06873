#version 450
// Each mended line goes to the very edge of the domain.
// run: --groups 1 --buffer 0=f32:64:iota --buffer 1=f32:64
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { float x[]; };
layout(binding = 1) buffer Out { float y[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    float n = x[i];
    y[i] = float(int(n + 2147483648.0));  // finds: undefined  // against
    // instead: y[i] = float(int(2147483520.0 - n));
    y[i] = float(int(-2147483904.0 - n));  // finds: undefined  // against
    // instead: y[i] = float(int(n - 2147483648.0));
    y[i] = float(uint(n - 1.0));  // finds: undefined  // against
    // instead: y[i] = float(uint(n - 0.99));
    y[i] = float(uint(n + 4294967296.0));  // finds: undefined  // against
    // instead: y[i] = float(uint(4294967040.0 - n));
    y[i] = float(uint8_t(n + 193.0));  // finds: undefined  // against
    // instead: y[i] = float(uint8_t(n + 192.9));
    y[i] = float(int16_t(-32706.0 - n));  // finds: undefined  // against
    // instead: y[i] = float(int16_t(-32705.9 - n));
    y[i] = float(int64_t(double(n) + 9223372036854775808.0lf));  // finds: undefined  // against
    // instead: y[i] = float(int64_t(double(n) - 9223372036854775808.0lf));
    y[i] = float(int(n / n));  // finds: undefined  // against
    // instead: y[i] = float(int(n / (n + 1.0)));
}
