#version 450
// run: --groups 1 --buffer 0=u32:64
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) writeonly buffer Data { uint data[]; };
shared uint tile[9][8];
// instead: shared uint tile[9][9];

void main() {
    uvec2 at = gl_LocalInvocationID.xy;
    tile[at.y][at.x + 1] = at.x;  // finds: out-of-bounds
    data[gl_LocalInvocationIndex] = at.y;
}
