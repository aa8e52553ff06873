#version 450
#extension GL_EXT_control_flow_attributes : require
// Adds up the first FIELDS of each record's 8 floats. Both layouts ask for the same number of bytes.

layout(local_size_x = 256) in;
layout(constant_id = 0) const uint FIELDS = 1;
layout(constant_id = 1) const bool AS_STRUCTS = true;

layout(binding = 0) readonly buffer Source { float source[]; };
layout(binding = 1) writeonly buffer Result { float result[]; };
layout(push_constant) uniform Size { uint n; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= n) {
        return;
    }
    float sum = 0.0;
    [[unroll]] for (uint field = 0; field < FIELDS; field++) {
        if (AS_STRUCTS) {
            sum += source[i * 8 + field];  // a record's fields are neighbours
        } else {
            sum += source[field * n + i];  // a field's records are neighbours
        }
    }
    result[i] = sum;
}
