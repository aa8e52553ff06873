#version 450
// Checks its bounds and does nothing else yet.

layout(local_size_x = 256) in;

layout(binding = 0) buffer Stage { uint stage[]; };
layout(binding = 1) buffer Mean { uint mean[]; };
layout(push_constant) uniform Frame {
    uint first;  // the frame starts at stage[first]
    uint pixels;
};

shared uint tile[256];

void main()
{
    uint pixel = gl_GlobalInvocationID.x;
    if (pixel >= pixels) return;
}
