#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
// The sum, minimum and maximum of n values. Each workgroup takes LANES * ITEMS of them. A wave may have
// 4, 8, 16, 32 or 64 lanes.

const uint LANES = 128;
layout(local_size_x = LANES) in;
layout(constant_id = 0) const uint ITEMS = 32;  // values for each lane

layout(binding = 0) readonly buffer Values { int values[]; };
layout(binding = 1) buffer Result { int sum; int minimum; int maximum; } result;  // starts as EMPTY
layout(push_constant) uniform Size { uint n; };

// A summary is a sum, a minimum and a maximum. That of no values changes nothing that it is combined with.
const ivec3 EMPTY = ivec3(0, 0x7fffffff, 0x80000000);

ivec3 combine(ivec3 a, ivec3 b) {
    return ivec3(a.x + b.x, min(a.y, b.y), max(a.z, b.z));
}

void add_to_result(ivec3 summary) {
    atomicAdd(result.sum, summary.x);
    atomicMin(result.minimum, summary.y);
    atomicMax(result.maximum, summary.z);
}

shared ivec3 part[64];
ivec3 wave(ivec3 v){return ivec3(subgroupAdd(v.x),subgroupMin(v.y),subgroupMax(v.z));}

void main() {
    uint first = gl_WorkGroupID.x * LANES * ITEMS + gl_LocalInvocationID.x;
    ivec3 summary = EMPTY;
    for (uint i = first; i < min(first + LANES * ITEMS, n); i += LANES) {
        summary = combine(summary, ivec3(values[i]));
    }

    // TODO: this is right, but all 256 lanes go to the result. Let one go for the workgroup.
summary=wave(summary);
 if(subgroupElect()) part[gl_SubgroupID]=summary;
 barrier();
 if(gl_LocalInvocationID.x==0){ ivec3 t=EMPTY;
  for(uint w=0;w<gl_NumSubgroups;w++) t=combine(t,part[w]);
  add_to_result(t);}
}
