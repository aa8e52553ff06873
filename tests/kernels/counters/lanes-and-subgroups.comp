#version 450
// run: --groups 1 --buffer 0=u32:1
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 128) in;
layout(binding = 0) buffer Total { uint total; };
shared uint sums[5];

void main() {
    uint lane = gl_LocalInvocationID.x;
    uint sum = subgroupAdd(lane);  // counts: subgroup_operations=2/4
    if (lane < 5) sums[lane] = sum;  // counts: shared_store_bytes=20
    barrier();
    if (lane < 3) atomicAdd(total, sums[lane]);  // counts: shared_load_bytes=12 global_atomic_bytes=12
}
