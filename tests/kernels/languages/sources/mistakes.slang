// run: --groups 1 --buffer 0=f32:32 --buffer 1=f32:60
struct Pair { float halves[2]; };
[[vk::binding(0)]] RWStructuredBuffer<float> x;
[[vk::binding(1)]] RWStructuredBuffer<Pair> y;
groupshared float tile[32];

[shader("compute")]
[numthreads(32, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    y[lane].halves[1] = 1;  // finds: out-of-bounds
    tile[lane] = x[lane];  // against
    float other = tile[31 - lane];  // finds: race
    float sum;
    if (lane < 8)
        sum = 2 * other;
    sum += other;  // finds: uninitialized
    x[lane] = sum;  // against
}
