#version 450
// Padding from a table of the public heights.

layout(binding = 0) readonly buffer A { uint a[]; };
layout(binding = 1) writeonly buffer T { uint t[]; };
layout(push_constant) uniform Shape { uint rows; uint columns; };

layout(local_size_x = 256) in;
layout(constant_id = 0) const uint HEIGHT = 32;
const uint WORDS = 1024;
const uint WIDTH = WORDS / HEIGHT;

const uint PITCH = WIDTH + (HEIGHT == 32 ? 1 : HEIGHT == 16 ? 2 : 4);
shared uint tile[HEIGHT * PITCH];

uint place(uint y, uint x) {
    return y * PITCH + x;
}

void main() {
    uint left = gl_WorkGroupID.x * WIDTH;
    uint top = gl_WorkGroupID.y * HEIGHT;

    for (uint done = 0; done < WORDS; done += gl_WorkGroupSize.x) {
        uint i = done + gl_LocalInvocationIndex;
        uint y = i / WIDTH, x = i % WIDTH;
        if (top + y < rows && left + x < columns) {
            tile[place(y, x)] = a[(top + y) * columns + left + x];
        }
    }
    barrier();

    for (uint done = 0; done < WORDS; done += gl_WorkGroupSize.x) {
        uint i = done + gl_LocalInvocationIndex;
        uint x = i / HEIGHT, y = i % HEIGHT;
        if (top + y < rows && left + x < columns) {
            t[(left + x) * rows + top + y] = tile[place(y, x)];
        }
    }
}
