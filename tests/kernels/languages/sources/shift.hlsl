// run: --groups 1 --buffer 0=u32:32:iota
[[vk::binding(0)]] RWStructuredBuffer<uint> x;

[numthreads(32, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    uint next = x[(lane + 1) % 32];  // against
    GroupMemoryBarrierWithGroupSync();
    x[lane] = next;  // finds: race
}
