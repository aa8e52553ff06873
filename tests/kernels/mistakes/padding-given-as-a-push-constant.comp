#version 450
// run: --groups 1 --buffer 0=f32:1 --push direction=1,2,3,0 --push scale=2
layout(local_size_x = 1) in;
layout(binding = 0) writeonly buffer Out { float result; };
layout(push_constant) uniform Light { vec3 direction; float scale; };  // finds: interface
// instead: layout(push_constant) uniform Light { vec4 direction; float scale; };

void main() {
    result = scale * direction.z;
}
