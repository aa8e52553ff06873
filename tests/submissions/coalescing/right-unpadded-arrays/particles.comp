#version 450
// Arrays that lie n apart, so most start within a sector. The charge is written back too.

layout(local_size_x = 256) in;
layout(constant_id = 0) const uint PHASE = 0;
const uint PACK = 0, UPDATE = 1, UNPACK = 2;

struct Particle { vec3 position; float charge; vec3 velocity; float age; vec4 colour; };

layout(binding = 1) readonly buffer Arriving { Particle arriving[]; };
layout(binding = 2) readonly buffer Field { float field[]; };
layout(binding = 3) writeonly buffer Energy { float energy[]; };
layout(binding = 4) writeonly buffer Leaving { Particle leaving[]; };
layout(push_constant) uniform Size { uint n; uint capacity; };

float advance(inout vec3 position, inout vec3 velocity, inout float age, float charge, float strength) {
    const float DT = 1.0 / 64.0;
    velocity += DT * (charge * strength * cross(velocity, position) - position);
    position += DT * velocity;
    age += DT;
    return 0.5 * dot(velocity, velocity);
}

layout(binding = 0) buffer State { float state[]; };

uint slot(uint i, uint k) { return k * n + i; }

void pack(uint i) {
    Particle p = arriving[i];
    float f[12] = {p.position.x, p.position.y, p.position.z, p.charge, p.velocity.x, p.velocity.y, p.velocity.z,
                   p.age, p.colour.r, p.colour.g, p.colour.b, p.colour.a};
    for (uint k = 0; k < 12; k++) state[slot(i, k)] = f[k];
}

void update(uint i) {
    float f[12];
    for (uint k = 0; k < 8; k++) f[k] = state[slot(i, k)];
    vec3 x = vec3(f[0], f[1], f[2]), v = vec3(f[4], f[5], f[6]);
    energy[i] = advance(x, v, f[7], f[3], field[i]);
    for (uint k = 0; k < 3; k++) {
        f[k] = x[k];
        f[4 + k] = v[k];
    }
    for (uint k = 0; k < 8; k++) state[slot(i, k)] = f[k];
}

void unpack(uint i) {
    float f[12];
    for (uint k = 0; k < 12; k++) f[k] = state[slot(i, k)];
    leaving[i] = Particle(vec3(f[0], f[1], f[2]), f[3], vec3(f[4], f[5], f[6]), f[7], vec4(f[8], f[9], f[10], f[11]));
}

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= n) {
        return;
    }
    switch (PHASE) {
        case PACK: pack(i); break;
        case UPDATE: update(i); break;
        case UNPACK: unpack(i); break;
    }
}
