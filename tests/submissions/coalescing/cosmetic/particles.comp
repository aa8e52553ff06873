#version 450
// The starter with renamed variables and a temporary for the field.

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
layout(binding = 0) buffer State { Particle particles[]; };

void pack(uint id) {
    particles[id] = arriving[id];
}

void update(uint id) {
    Particle particle = particles[id];
    float strength = field[id];
    energy[id] = advance(particle.position, particle.velocity, particle.age, particle.charge, strength);
    particles[id] = particle;
}

void unpack(uint id) {
    leaving[id] = particles[id];
}

void main() {
    uint id = gl_GlobalInvocationID.x;
    if (id >= n) {
        return;
    }
    switch (PHASE) {
        case PACK: pack(id); break;
        case UPDATE: update(id); break;
        case UNPACK: unpack(id); break;
    }
}
