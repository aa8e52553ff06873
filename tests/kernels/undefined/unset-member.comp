#version 450
// run: --groups 1 --buffer 0=i32:64:iota --buffer 1=i32:64
// holds: 3, 3
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { int x[]; };
layout(binding = 1) buffer Out { int y[]; };
struct Point { int weight; ivec3 place; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    Point point;
    point.place.xy = ivec2(1, 2);
    // instead: point.place = ivec3(1, 2, 0);
    y[i] = point.place.x + point.place.y;
    y[i] += point.place.z;  // finds: uninitialized  // against
}
