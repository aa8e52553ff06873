// run: --groups 2 --buffer 0=f32:100:iota --buffer 1=f32:2 --push count=100 --push scale=2
// holds: 4032.0, 5868.0
struct Params { uint count; float scale; };
[[vk::binding(0)]] StructuredBuffer<float> input;
[[vk::binding(1)]] RWStructuredBuffer<float> sums;
[[vk::push_constant]] ConstantBuffer<Params> params;
groupshared float partial[64];

float fetch(uint i) {
    return i < params.count ? input[i] * params.scale : 0;
}

[shader("compute")]
[numthreads(64, 1, 1)]
void sumBlocks(uint3 id : SV_DispatchThreadID, uint lane : SV_GroupIndex, uint3 group : SV_GroupID) {
    partial[lane] = fetch(id.x);
    GroupMemoryBarrierWithGroupSync();
    for (uint step = 32; step > 0; step /= 2) {
        if (lane < step)
            partial[lane] += partial[lane + step];  // counts: shared_store_requests=12
        GroupMemoryBarrierWithGroupSync();
    }
    if (lane == 0)
        sums[group.x] = partial[0];
}
