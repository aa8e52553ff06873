#version 450
// Keeps each of the 12 floats of a particle in an array of its own, and stores only what a step changes.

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
layout(binding = 0) buffer State { float state[]; };

// The first plane of each member. A plane has `capacity` floats, so each starts on a sector.
const uint POSITION = 0, VELOCITY = 3, AGE = 6, CHARGE = 7, COLOUR = 8;

float load1(uint plane, uint i) {
    return state[plane * capacity + i];
}

void store1(uint plane, uint i, float value) {
    state[plane * capacity + i] = value;
}

vec3 load3(uint plane, uint i) {
    return vec3(load1(plane, i), load1(plane + 1, i), load1(plane + 2, i));
}

void store3(uint plane, uint i, vec3 value) {
    store1(plane, i, value.x);
    store1(plane + 1, i, value.y);
    store1(plane + 2, i, value.z);
}

void pack(uint i) {
    Particle p = arriving[i];
    store3(POSITION, i, p.position);
    store3(VELOCITY, i, p.velocity);
    store1(AGE, i, p.age);
    store1(CHARGE, i, p.charge);
    store3(COLOUR, i, p.colour.rgb);
    store1(COLOUR + 3, i, p.colour.a);
}

void update(uint i) {
    vec3 position = load3(POSITION, i);
    vec3 velocity = load3(VELOCITY, i);
    float age = load1(AGE, i);
    energy[i] = advance(position, velocity, age, load1(CHARGE, i), field[i]);
    store3(POSITION, i, position);
    store3(VELOCITY, i, velocity);
    store1(AGE, i, age);
}

void unpack(uint i) {
    Particle p;
    p.position = load3(POSITION, i);
    p.velocity = load3(VELOCITY, i);
    p.age = load1(AGE, i);
    p.charge = load1(CHARGE, i);
    p.colour = vec4(load3(COLOUR, i), load1(COLOUR + 3, i));
    leaving[i] = p;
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
