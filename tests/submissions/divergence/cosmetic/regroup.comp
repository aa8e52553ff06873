#version 450
// Each invocation processes its own item.

#include "kinds.glsl"

const uint GROUP = 256;
layout(local_size_x = GROUP) in;

shared uint counts[KINDS];

void main()
{
    uint index = gl_GlobalInvocationID.x;
    if (index < n)
    {
        uint item = items[index];
        results[index] = process(item);
    }
}
