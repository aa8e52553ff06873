#version 450
// Each mended line goes to the very edge of the domain.
// run: --groups 1 --buffer 0=u32:64:iota --buffer 1=u32:64
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint x[]; };
layout(binding = 1) buffer Out { uint y[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    uint lane = gl_SubgroupInvocationID, last = gl_SubgroupSize - 1, n = x[i];
    float nan = uintBitsToFloat(0x7fc00000 + n);
    y[i] = subgroupShuffle(n, lane + 1);  // finds: undefined  // against
    // instead: y[i] = subgroupShuffle(n, last - lane);
    y[i] = subgroupShuffle(n, lane - 1);  // finds: undefined  // against
    // instead: y[i] = subgroupShuffle(n, lane - 1 & last);
    y[i] = subgroupShuffleUp(n, 1);  // finds: undefined  // against
    // instead: y[i] = mix(0u, subgroupShuffleUp(n, 1), lane >= 1);
    y[i] = subgroupShuffleDown(n, 2);  // finds: undefined  // against
    // instead: y[i] = mix(0u, subgroupShuffleDown(n, 2), lane + 2 <= last);
    y[i] = subgroupShuffleXor(n, gl_SubgroupSize);  // finds: undefined  // against
    // instead: y[i] = subgroupShuffleXor(n, last);
    y[i] = subgroupBroadcast(n, 64);  // finds: undefined  // against
    // instead: y[i] = subgroupBroadcast(n, 31);
    y[i] = subgroupBroadcast(n, lane ^ 1);  // finds: undefined  // against
    // instead: y[i] = subgroupBroadcast(n, last);
    y[i] = subgroupQuadBroadcast(n, 4);  // finds: undefined  // against
    // instead: y[i] = subgroupQuadBroadcast(n, 3);
    y[i] = n % 2 == 0 ? subgroupQuadSwapHorizontal(n) : 0;  // finds: undefined  // against
    // instead: y[i] = n % 2 == 0 ? subgroupQuadSwapVertical(n) : 0;
    y[i] = subgroupBallotFindLSB(subgroupBallot(n > 99));  // finds: undefined  // against
    // instead: y[i] = subgroupBallotFindLSB(subgroupBallot(lane == last));
    y[i] = subgroupBallotFindMSB(uvec4(0, 0, n, n));  // finds: undefined  // against
    // instead: y[i] = subgroupBallotFindMSB(uvec4(1, 0, n, n));
    y[i] = uint(subgroupBallotBitExtract(uvec4(n), last + 1));  // finds: undefined  // against
    // instead: y[i] = uint(subgroupBallotBitExtract(uvec4(n), last));
    y[i] = uint(subgroupInverseBallot(uvec4(n)));  // finds: undefined  // against
    // instead: y[i] = uint(subgroupInverseBallot(uvec4(last)));
    y[i] = subgroupClusteredAdd(n, 128);  // finds: undefined  // against
    // instead: y[i] = subgroupClusteredAdd(n, 32);
    y[i] = floatBitsToUint(subgroupMin(nan));  // finds: undefined  // against
    // instead: y[i] = floatBitsToUint(subgroupMin(lane == last ? 1.0 : nan));
}
