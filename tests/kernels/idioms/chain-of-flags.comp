#version 450
// Each workgroup passes on what all before it have released.
// run: --groups 40 --buffer 0=u32:1 --buffer 1=u32:80
// holds: 780
layout(local_size_x = 128) in;
layout(binding = 0) buffer Out { uint total; };
layout(binding = 1) coherent buffer Links { uint ready[40], parts[40]; };

void main() {
    uint i = gl_LocalInvocationID.x;
    uint group = gl_WorkGroupID.x;
    if (i != 0) return;
    parts[group] = group;
    while (group > 0 && atomicOr(ready[group - 1], 0) == 0) {}
    memoryBarrierBuffer();
    atomicExchange(ready[group], 1);
    for (uint k = 0; group == 39 && k < 40; k++) total += parts[k];
}
