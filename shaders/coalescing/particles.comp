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
// BEGIN SOLUTION
layout(binding = 0) buffer State { float state[]; };

// An array for each scalar, so a wave's request is for consecutive floats. Arrays lie `capacity` apart,
// not n, so that each starts on a sector's boundary.
const uint POSITION = 0, CHARGE = 3, VELOCITY = 4, AGE = 7, COLOUR = 8;

float load(uint array, uint i) {
    return state[array * capacity + i];
}

void store(uint array, uint i, float value) {
    state[array * capacity + i] = value;
}

vec3 load3(uint array, uint i) {
    return vec3(load(array, i), load(array + 1, i), load(array + 2, i));
}

void store3(uint array, uint i, vec3 value) {
    store(array, i, value.x);
    store(array + 1, i, value.y);
    store(array + 2, i, value.z);
}

// Packing and unpacking have one strided side each, but they run only once.
void pack(uint i) {
    Particle p = arriving[i];
    store3(POSITION, i, p.position);
    store(CHARGE, i, p.charge);
    store3(VELOCITY, i, p.velocity);
    store(AGE, i, p.age);
    store3(COLOUR, i, p.colour.rgb);
    store(COLOUR + 3, i, p.colour.a);
}

// The charge is only read, and the colour's sectors are never touched.
void update(uint i) {
    vec3 position = load3(POSITION, i);
    vec3 velocity = load3(VELOCITY, i);
    float age = load(AGE, i);
    energy[i] = advance(position, velocity, age, load(CHARGE, i), field[i]);
    store3(POSITION, i, position);
    store3(VELOCITY, i, velocity);
    store(AGE, i, age);
}

void unpack(uint i) {
    vec4 colour = vec4(load3(COLOUR, i), load(COLOUR + 3, i));
    leaving[i] = Particle(load3(POSITION, i), load(CHARGE, i), load3(VELOCITY, i), load(AGE, i), colour);
}
// STARTER
// // TODO: neighbouring lanes are 48 bytes apart here. Choose a better layout, and change the three functions.
// layout(binding = 0) buffer State { Particle state[]; };
//
// void pack(uint i) {
//     state[i] = arriving[i];
// }
//
// void update(uint i) {
//     Particle p = state[i];
//     energy[i] = advance(p.position, p.velocity, p.age, p.charge, field[i]);
//     state[i] = p;
// }
//
// void unpack(uint i) {
//     leaving[i] = state[i];
// }
// END SOLUTION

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
