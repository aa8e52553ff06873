#version 450
// The expected particles and energies. Unlike the task, it sees the fields of all steps at once.
// `precise`, with no cross() or dot(), gives the same bits on every device.

layout(local_size_x = 256) in;

struct Particle { vec3 position; float charge; vec3 velocity; float age; vec4 colour; };

layout(binding = 0) readonly buffer Arriving { Particle arriving[]; };
layout(binding = 1) writeonly buffer Leaving { Particle leaving[]; };
layout(binding = 2) readonly buffer Field { float field[]; };
layout(binding = 3) writeonly buffer Energy { float energy[]; };
layout(push_constant) uniform Size { uint n; uint capacity; uint steps; };

const float DT = 1.0 / 64.0;

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= n) {
        return;
    }
    Particle p = arriving[i];
    precise vec3 x = p.position;
    precise vec3 v = p.velocity;
    precise float age = p.age;
    for (uint t = 0; t < steps; t++) {
        v += DT * (p.charge * field[t * capacity + i] * (v.yzx * x.zxy - v.zxy * x.yzx) - x);
        x += DT * v;
        age += DT;
        precise float kinetic = 0.5 * (v.x * v.x + v.y * v.y + v.z * v.z);
        energy[t * capacity + i] = kinetic;
    }
    leaving[i] = Particle(x, p.charge, v, age, p.colour);
}
