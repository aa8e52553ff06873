#version 450
// run: --groups 2,2 --buffer 0=u32:1024
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) writeonly buffer Image { uint pixels[]; };

void main() {
    uvec2 at = gl_GlobalInvocationID.xy;
    pixels[at.x] = at.x + at.y;  // finds: race // against
    // instead: pixels[32 * at.y + at.x] = at.x + at.y;
}
