// Path K of the demonstrations: `rounds` turns of a hash, each of which needs the one before. All 64 paths
// cost the same. It is a macro, so that each use is a loop of its own, with its own constants.
#define PATH(K, x)                                 \
    for (uint turn = 0; turn < rounds; turn++) {   \
        x += (x >> (3 + (K) % 8)) ^ (1000 + (K));  \
        x ^= (x << (5 + (K) / 8)) + (2000 + (K));  \
    }
