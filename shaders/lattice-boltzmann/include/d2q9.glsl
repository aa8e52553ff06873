// The physics of one cell. Its nine populations f[q] are the fluid that moves by DIRECTION[q] in a step.

const ivec2 DIRECTION[9] = {
    {0, 0}, {1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {-1, 1}, {-1, -1}, {1, -1}};
const uint OPPOSITE[9] = {0, 3, 4, 1, 2, 7, 8, 5, 6};
const float WEIGHT[9] = {4.0 / 9, 1.0 / 9, 1.0 / 9, 1.0 / 9, 1.0 / 9, 1.0 / 36, 1.0 / 36, 1.0 / 36, 1.0 / 36};

float density_of(float f[9]) {
    return f[0] + f[1] + f[2] + f[3] + f[4] + f[5] + f[6] + f[7] + f[8];
}

vec2 velocity_of(float f[9]) {
    vec2 momentum = vec2(f[1] - f[3] + f[5] - f[6] - f[7] + f[8], f[2] - f[4] + f[5] + f[6] - f[7] - f[8]);
    return momentum / density_of(f);
}

// Population q of a settled fluid with this density and velocity.
float equilibrium(uint q, float rho, vec2 u) {
    float along = dot(vec2(DIRECTION[q]), u);
    return WEIGHT[q] * rho * (1.0 - 1.5 * dot(u, u) + along * (3.0 + 4.5 * along));
}

// BGK: each population moves toward its equilibrium. The density and the velocity stay as they are.
void collide(inout float f[9], float omega) {
    float rho = density_of(f);
    vec2 u = velocity_of(f);
    for (uint q = 0; q < 9; q++) {
        f[q] += omega * (equilibrium(q, rho, u) - f[q]);
    }
}
