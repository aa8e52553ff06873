#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { uint data[]; };

// A word is wrong if its workgroup runs twice, never runs, or sees the size of a part of the grid.
void main() {
    uint value = data[gl_WorkGroupID.x] + gl_NumWorkGroups.x;
    for (uint spin = 0; spin < 4000; spin++) value = (value ^ (value >> 7)) * 747796405u + 1;
    data[gl_WorkGroupID.x] = value;
}
