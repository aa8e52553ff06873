#version 450
// No lane ever disagrees: each computes all eight hashes in one loop, and selects.

#include "kinds.glsl"

const uint GROUP = 256;
layout(local_size_x = GROUP) in;

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= n) return;
    uint item = items[i], a[KINDS], b[KINDS];
    for (uint k = 0; k < KINDS; k++) {
        a[k] = item;
        b[k] = ~item;
    }
    for (uint turn = 0; turn < rounds; turn++) {
        a[0] += (b[0] << 4) ^ (b[0] >> 5); b[0] -= (a[0] | 0x9e37u) ^ (a[0] >> 11);
        a[1] ^= b[1] * b[1] + (b[1] >> 9); b[1] += max(a[1], a[1] << 5) ^ 0x85ebu;
        a[2] -= bitfieldReverse(b[2]) ^ (b[2] + 0xc2b2u); b[2] ^= (a[2] & (a[2] >> 2)) - a[2];
        a[3] += (b[3] >> (b[3] & 15)) ^ 0x27d4u; b[3] ^= bitfieldReverse(a[3] - 0x1656u) + a[3];
        a[4] ^= min(b[4], b[4] << 3) + 0x7febu; b[4] -= uint(bitCount(a[4])) * (a[4] | 0x846cu);
        a[5] -= uint(findMSB(b[5])) ^ (b[5] * 0x2c1bu); b[5] += (a[5] << (a[5] >> 29)) ^ 0x297au;
        a[6] ^= (b[6] | (b[6] << 6)) - 0x68e3u; b[6] += bitfieldExtract(a[6], 7, 13) * ~a[6];
        a[7] += uint(bitCount(b[7])) ^ (b[7] << 9); b[7] ^= bitfieldInsert(a[7] >> 8, a[7], 24, 8) - 0xb529u;
    }
    results[i] = a[kind_of(item)] ^ b[kind_of(item)];
}
