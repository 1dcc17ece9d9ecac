/* 64-bit digests of numbers, to notice a change, not to resist a forgery. They are part of the
 * format of saved counts, and so are fixed. */
#ifndef CLI_WTHETA_DIGEST_H
#define CLI_WTHETA_DIGEST_H

#include <stdint.h>
#include <string.h>

/* A step of SplitMix64. It is a bijection, so a change to one word always shows. */
static inline uint64_t digest_word(uint64_t digest, uint64_t word) {
    uint64_t z = (digest ^ word) + 0x9E3779B97F4A7C15U;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9U;
    z = (z ^ z >> 27) * 0x94D049BB133111EBU;
    return z ^ z >> 31;
}

/* -0 counts as 0. */
static inline uint64_t digest_reals(uint64_t digest, const double *values, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        uint64_t bits = 0;
        if (values[i] != 0)
            memcpy(&bits, &values[i], sizeof bits);
        digest = digest_word(digest, bits);
    }
    return digest;
}

#endif
