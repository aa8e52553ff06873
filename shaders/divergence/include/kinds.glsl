// The task's buffers and its work: results[i] = process(items[i]), for each i below n.

layout(binding = 0) readonly buffer Items { uint items[]; };
layout(binding = 1) writeonly buffer Results { uint results[]; };
layout(push_constant) uniform Shape { uint n; uint rounds; uint ways; };

const uint KINDS = 8;

// Below KINDS. The items are random, and `ways` of the kinds occur among them.
uint kind_of(uint item) {
    return item % ways;
}

// Each kind has a hash of its own. They cost about the same, but have different operations.
uint process(uint item) {
    uint a = item, b = ~item;
    switch (kind_of(item)) {
        case 0:
            for (uint turn = 0; turn < rounds; turn++) {
                a += (b << 4) ^ (b >> 5);
                b -= (a | 0x9e37u) ^ (a >> 11);
            }
            break;
        case 1:
            for (uint turn = 0; turn < rounds; turn++) {
                a ^= b * b + (b >> 9);
                b += max(a, a << 5) ^ 0x85ebu;
            }
            break;
        case 2:
            for (uint turn = 0; turn < rounds; turn++) {
                a -= bitfieldReverse(b) ^ (b + 0xc2b2u);
                b ^= (a & (a >> 2)) - a;
            }
            break;
        case 3:
            for (uint turn = 0; turn < rounds; turn++) {
                a += (b >> (b & 15)) ^ 0x27d4u;
                b ^= bitfieldReverse(a - 0x1656u) + a;
            }
            break;
        case 4:
            for (uint turn = 0; turn < rounds; turn++) {
                a ^= min(b, b << 3) + 0x7febu;
                b -= uint(bitCount(a)) * (a | 0x846cu);
            }
            break;
        case 5:
            for (uint turn = 0; turn < rounds; turn++) {
                a -= uint(findMSB(b)) ^ (b * 0x2c1bu);
                b += (a << (a >> 29)) ^ 0x297au;
            }
            break;
        case 6:
            for (uint turn = 0; turn < rounds; turn++) {
                a ^= (b | (b << 6)) - 0x68e3u;
                b += bitfieldExtract(a, 7, 13) * ~a;
            }
            break;
        case 7:
            for (uint turn = 0; turn < rounds; turn++) {
                a += uint(bitCount(b)) ^ (b << 9);
                b ^= bitfieldInsert(a >> 8, a, 24, 8) - 0xb529u;
            }
            break;
    }
    return a ^ b;
}
