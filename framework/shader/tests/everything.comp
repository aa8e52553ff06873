#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_EXT_shader_atomic_float : require

// Something of everything that reflection reads.

layout(local_size_x_id = 0, local_size_y = 2) in;
layout(constant_id = 1) const uint WORDS = 4;
layout(constant_id = 2) const bool TWICE = false;

struct Body { vec3 position; float mass; };

layout(binding = 0) readonly buffer Bodies { uint count; Body bodies[]; };
layout(binding = 1) uniform Table { vec4 table[2]; };
layout(binding = 3) buffer Sums { float sums[]; };
layout(binding = 4) buffer Unused { double unused[]; };
layout(push_constant) uniform Push { float k; vec2 shift; layout(row_major) mat2 turn; int pair[2]; };

shared vec3 points[(WORDS * 2 + 1) / 3];
shared float halves[TWICE ? 2 : 1];

void main() {
    points[0] = bodies[count].position + table[1].xyz;
    halves[0] = (turn * shift).x * k + pair[1];
    atomicAdd(sums[gl_NumWorkGroups.x], subgroupAdd(points[0].x + halves[0]));
}
