#version 450
// run: --groups 1 --buffer 0=f32:4:iota --buffer 1=f32:1
layout(local_size_x = 1) in;
layout(binding = 0) uniform Light { float scale; vec3 direction; } light;  // finds: interface
// instead: layout(binding = 0) uniform Light { vec3 direction; float scale; } light;
layout(binding = 1) writeonly buffer Out { float result; };

void main() {
    result = light.scale * light.direction.z;
}
