// The flow that every kernel is given, and the one that it gives back. All are stored row by row.

layout(binding = 0) readonly buffer StartDensity { float start_density[]; };
layout(binding = 1) readonly buffer StartVelocity { vec2 start_velocity[]; };
layout(binding = 2) readonly buffer Solid { uint solid[]; };  // 1 in an obstacle, 0 in the fluid
layout(binding = 3) writeonly buffer Density { float density[]; };
layout(binding = 4) writeonly buffer Velocity { vec2 velocity[]; };
layout(push_constant) uniform Flow { int width; int height; float omega; };

uint index_of(ivec2 cell) {
    return cell.y * width + cell.x;
}

// What leaves the grid at one edge enters at the other. A cell may lie up to one outside.
ivec2 wrap(ivec2 cell) {
    ivec2 size = ivec2(width, height);
    cell = mix(cell, cell + size, lessThan(cell, ivec2(0)));
    return mix(cell, cell - size, greaterThanEqual(cell, size));
}
