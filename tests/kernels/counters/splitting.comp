#version 450
// A wave of 32 lanes or more holds the whole workgroup.
// run: --groups 1 --buffer 0=f32:4096 --buffer 1=f32:4096
layout(local_size_x = 32) in;
struct Particle { vec3 position; float mass; vec2 spin; float charges[2]; };
layout(binding = 0) readonly buffer In {
    Particle particles[32];
    mat4 squares[32];
    mat2x3 columns[32];
    layout(row_major) mat2x3 rows[32];
    dvec4 wide[32];
};
layout(binding = 1) writeonly buffer Out { mat3 results[32]; float end; };

void main() {
    uint i = gl_LocalInvocationID.x;
    Particle particle = particles[i];  // counts: global_load_requests=5 global_load_bytes=1024
    mat4 square = squares[i];  // counts: global_load_requests=4 global_load_sectors=128
    mat2x3 part = columns[i];  // counts: global_load_requests=2 global_load_bytes=768
    part = rows[i];  // counts: global_load_requests=3 global_load_bytes=768
    dvec4 four = wide[i];  // counts: global_load_requests=2 global_load_sectors=32/64
    results[i] = mat3(square);  // counts: global_store_requests=3 global_store_bytes=1152
}
