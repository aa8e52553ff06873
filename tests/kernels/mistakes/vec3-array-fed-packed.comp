#version 450
// run: --groups 1 --buffer 0=points.npy
layout(local_size_x = 4) in;
layout(binding = 0) buffer Points { vec3 points[]; };  // finds: interface
// instead: layout(binding = 0) buffer Points { float points[][3]; };

void main() {
    points[gl_GlobalInvocationID.x][1] += 1.0;
}
