#version 450
// run: --groups 1 --buffer 0=u32:64
// The zeros race with nothing, but later writes do, and a variable beside them is still unset.
#extension GL_EXT_null_initializer : require
layout(local_size_x = 32) in;
layout(binding = 0) buffer X { uint x[]; };
shared uint zeros[32] = {};
shared uint unset;

void main() {
    uint i = gl_LocalInvocationIndex;
    x[i] = zeros[31 - i];  // against
    x[i] += unset;  // finds: uninitialized
    zeros[i] = 1;  // finds: race
}
