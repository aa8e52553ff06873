#version 450
// run: --groups 2 --buffer 0=u32:4 --spec 0=24 --spec 1=3
// holds: 144, 24, 3, 2
layout(local_size_x_id = 0, local_size_y_id = 1) in;
layout(binding = 0) buffer X { uint invocations; uint size[2]; uint groups; };

void main() {
    atomicAdd(invocations, 1);  // counts: global_atomic_requests=4/6
    if (gl_GlobalInvocationID == uvec3(0)) {
        size = uint[](gl_WorkGroupSize.x, gl_WorkGroupSize.y);
        groups = gl_NumWorkGroups.x;
    }
}
