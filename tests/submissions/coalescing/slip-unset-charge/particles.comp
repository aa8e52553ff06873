#version 450
// Packing never stores the charge, which every step reads.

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
const uint BLOCK = 64;
struct Block {
    float position[3][BLOCK];
    float velocity[3][BLOCK];
    float age[BLOCK];
    float charge[BLOCK];  // a step only reads this
    vec4 colour[BLOCK];   // a step never touches this
};
layout(std430, binding = 0) buffer State { Block blocks[]; };

void readMotion(uint block, uint slot, out vec3 position, out vec3 velocity, out float age) {
    for (int axis = 0; axis < 3; axis++) {
        position[axis] = blocks[block].position[axis][slot];
        velocity[axis] = blocks[block].velocity[axis][slot];
    }
    age = blocks[block].age[slot];
}

void writeMotion(uint block, uint slot, vec3 position, vec3 velocity, float age) {
    for (int axis = 0; axis < 3; axis++) {
        blocks[block].position[axis][slot] = position[axis];
        blocks[block].velocity[axis][slot] = velocity[axis];
    }
    blocks[block].age[slot] = age;
}

void pack(uint i) {
    uint block = i / BLOCK, slot = i % BLOCK;
    Particle p = arriving[i];
    writeMotion(block, slot, p.position, p.velocity, p.age);
    blocks[block].colour[slot] = p.colour;
}

void update(uint i) {
    uint block = i / BLOCK, slot = i % BLOCK;
    vec3 position, velocity;
    float age;
    readMotion(block, slot, position, velocity, age);
    energy[i] = advance(position, velocity, age, blocks[block].charge[slot], field[i]);
    writeMotion(block, slot, position, velocity, age);
}

void unpack(uint i) {
    uint block = i / BLOCK, slot = i % BLOCK;
    Particle p;
    readMotion(block, slot, p.position, p.velocity, p.age);
    p.charge = blocks[block].charge[slot];
    p.colour = blocks[block].colour[slot];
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
