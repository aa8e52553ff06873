#version 450
// Moves n particles through time. The host dispatches this with an invocation for each particle:
// once to pack, then once for each step to update, and once to unpack.

layout(local_size_x = 256) in;
layout(constant_id = 0) const uint PHASE = 0;
const uint PACK = 0, UPDATE = 1, UNPACK = 2;

// 48 bytes. Particles arrive and leave in this form.
struct Particle { vec3 position; float charge; vec3 velocity; float age; vec4 colour; };

// Each of these exists only in its phase. `field` and `energy` are those of the present step.
layout(binding = 1) readonly buffer Arriving { Particle arriving[]; };  // PACK
layout(binding = 2) readonly buffer Field { float field[]; };           // UPDATE
layout(binding = 3) writeonly buffer Energy { float energy[]; };        // UPDATE
layout(binding = 4) writeonly buffer Leaving { Particle leaving[]; };   // UNPACK
layout(push_constant) uniform Size { uint n; uint capacity; };  // capacity is n, rounded up to a multiple of 256

// One step: a spring pulls the particle to the origin, and a magnetic field deflects it. Returns its energy.
float advance(inout vec3 position, inout vec3 velocity, inout float age, float charge, float strength) {
    const float DT = 1.0 / 64.0;
    velocity += DT * (charge * strength * cross(velocity, position) - position);
    position += DT * velocity;
    age += DT;
    return 0.5 * dot(velocity, velocity);
}

// Binding 0 lasts through all phases. It has 64 * capacity bytes, and their layout is yours.
// TODO: neighbouring lanes are 48 bytes apart here. Choose a better layout, and change the three functions.
layout(binding = 0) buffer State { Particle state[]; };

void pack(uint i) {
    state[i] = arriving[i];
}

void update(uint i) {
    Particle p = state[i];
    energy[i] = advance(p.position, p.velocity, p.age, p.charge, field[i]);
    
}

void unpack(uint i) {
    leaving[i] = state[i];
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
