// run: --groups 4 --buffer 0=u32:250:iota --buffer 1=u32:16 --push count=250
// holds: 16, 16, 16, 16, 16, 16, 16, 16
struct Params { uint count; };
[[vk::binding(0)]] ByteAddressBuffer keys;
[[vk::binding(1)]] RWStructuredBuffer<uint> bins;
[[vk::push_constant]] ConstantBuffer<Params> params;
groupshared uint tally[16];

[numthreads(64, 1, 1)]
void countKeys(uint3 id : SV_DispatchThreadID, uint lane : SV_GroupIndex) {
    if (lane < 16)
        tally[lane] = 0;
    GroupMemoryBarrierWithGroupSync();
    if (id.x < params.count)
        InterlockedAdd(tally[keys.Load(4 * id.x) & 15], 1);  // counts: shared_atomic_requests=4/8
    GroupMemoryBarrierWithGroupSync();
    if (lane < 16)
        InterlockedAdd(bins[lane], tally[lane]);
}
