#version 450
// Each mended line goes to the very edge of the domain.
// run: --groups 1 --buffer 0=f32:64:iota --buffer 1=f32:64
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { float x[]; };
layout(binding = 1) buffer Out { float y[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    float n = x[i], huge = 3e38 * (2.0 + n), nan = huge - huge;
    int exponent;
    y[i] = sqrt(n - 0.5);  // finds: undefined  // against
    // instead: y[i] = sqrt(-0.0 * n);
    y[i] = inversesqrt(n);  // finds: undefined  // against
    // instead: y[i] = inversesqrt(n + 1e-30);
    y[i] = log(n);  // finds: undefined  // against
    // instead: y[i] = log(n + 1e-30);
    y[i] = log2(n - 1.0);  // finds: undefined  // against
    // instead: y[i] = log2(n + 1e-30);
    y[i] = asin(n / 62.0);  // finds: undefined  // against
    // instead: y[i] = asin(n / 63.0);
    y[i] = acos(-n / 62.0);  // finds: undefined  // against
    // instead: y[i] = acos(-n / 63.0);
    y[i] = atanh(n / 63.0);  // finds: undefined  // against
    // instead: y[i] = atanh(n / 64.0);
    y[i] = acosh(n + 0.5);  // finds: undefined  // against
    // instead: y[i] = acosh(n + 1.0);
    y[i] = atan(n, 0.0);  // finds: undefined  // against
    // instead: y[i] = atan(n, 1e-30);
    y[i] = pow(n, 0.0);  // finds: undefined  // against
    // instead: y[i] = pow(n, 1e-3);
    y[i] = mod(7.0, n);  // finds: undefined  // against
    // instead: y[i] = mod(-7.0, -1.0 - n);
    y[i] = clamp(5.0, n, 62.0);  // finds: undefined  // against
    // instead: y[i] = clamp(5.0, n, 63.0);
    y[i] = clamp(nan, 0.0, 1.0);  // finds: undefined  // against
    // instead: y[i] = clamp(huge, 0.0, 1.0);
    y[i] = min(n, nan);  // finds: undefined  // against
    // instead: y[i] = min(n, huge);
    y[i] = max(nan, n);  // finds: undefined  // against
    // instead: y[i] = max(nan, nan);
    y[i] = smoothstep(n, 63.0, 1.0);  // finds: undefined  // against
    // instead: y[i] = smoothstep(n, 63.5, 1.0);
    y[i] = frexp(huge, exponent);  // finds: undefined  // against
    // instead: y[i] = frexp(n, exponent);
    y[i] = ldexp(1.0, int(n) + 65);  // finds: undefined  // against
    // instead: y[i] = ldexp(1.0, int(n) + 64);
    y[i] = ldexp(0.0, int(n) + 66);  // finds: undefined  // against
    // instead: y[i] = ldexp(0.0, int(n) + 65);
    y[i] = inverse(mat2(1.0, 2.0, 3.0, n))[0][0];  // finds: undefined  // against
    // instead: y[i] = inverse(mat2(1.0, 2.0, 3.0, n + 0.5))[0][0];
    y[i] = float(packDouble2x32(uvec2(0, 0x7ff00000 - i)));  // finds: undefined  // against
    // instead: y[i] = float(packDouble2x32(uvec2(0, 0x7fefffff - i)));
    y[i] = (vec3(n) + 1.0)[i % 4];  // finds: undefined  // against
    // instead: y[i] = (vec3(n) + 1.0)[i % 3];
}
