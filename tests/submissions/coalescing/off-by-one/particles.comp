#version 450
// The guard lets particle n through.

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

layout(binding = 0) buffer State { vec4 state[]; };

uint slot(uint i, uint part) { return part * capacity + i; }

void pack(uint i) {
    state[slot(i, 0)] = vec4(arriving[i].position, arriving[i].charge);
    state[slot(i, 1)] = vec4(arriving[i].velocity, arriving[i].age);
    state[slot(i, 2)] = arriving[i].colour;
}

void update(uint i) {
    vec4 x = state[slot(i, 0)], v = state[slot(i, 1)];
    energy[i] = advance(x.xyz, v.xyz, v.w, x.w, field[i]);
    state[slot(i, 0)] = x;
    state[slot(i, 1)] = v;
}

void unpack(uint i) {
    vec4 x = state[slot(i, 0)], v = state[slot(i, 1)];
    leaving[i] = Particle(x.xyz, x.w, v.xyz, v.w, state[slot(i, 2)]);
}

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i > n) {
        return;
    }
    switch (PHASE) {
        case PACK: pack(i); break;
        case UPDATE: update(i); break;
        case UNPACK: unpack(i); break;
    }
}
