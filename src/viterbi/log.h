/* The natural logarithm, good to 2 ulps and the same bits on every device: each operation is
 * rounded on its own, and no maths library is asked. It has no branch, so that loops vectorise. */
#ifndef TW_VITERBI_LOG_H
#define TW_VITERBI_LOG_H

#include <math.h>
#include <string.h>

#include "core/common.h"

TW_SHARED double tw_double_of(uint64_t bits) {
    double number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

TW_SHARED uint64_t tw_bits_of(double number) {
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

/* Minus infinity for 0, and NaN for what is negative or not finite. */
TW_SHARED double tw_log(double x) {
    /* x is m * 2^k, with m from the root of a half to the root of 2. */
    const uint64_t one = 0x3FF0000000000000U;
    const uint64_t root_half = 0x3FE6A09E667F3BCDU;
    const bool tiny = x < 0x1p-1000;
    const uint64_t bits = tw_bits_of(tw_times(x, tiny ? 0x1p100 : 1)) + (one - root_half);
    const double biased = tw_double_of(0x4330000000000000U | bits >> 52);
    const double k = biased - (tiny ? 0x1p52 + 1123 : 0x1p52 + 1023);
    const double f = tw_double_of((bits & 0x000FFFFFFFFFFFFFU) + root_half) - 1;

    /* log(1 + f) is 2 atanh(s), and the first term of that series, 2 s, is f - s f. */
    const double s = f / (2 + f);
    const double square = tw_times(s, s);
    double series = 2.0 / 21;
    series = tw_times(series, square) + 2.0 / 19;
    series = tw_times(series, square) + 2.0 / 17;
    series = tw_times(series, square) + 2.0 / 15;
    series = tw_times(series, square) + 2.0 / 13;
    series = tw_times(series, square) + 2.0 / 11;
    series = tw_times(series, square) + 2.0 / 9;
    series = tw_times(series, square) + 2.0 / 7;
    series = tw_times(series, square) + 2.0 / 5;
    series = tw_times(series, square) + 2.0 / 3;
    const double rest = tw_times(s, f - tw_times(series, square));

    /* log 2 in two parts, of which the first has an exact product with k. */
    const double small = rest - tw_times(k, 0x1.ef35793c7673p-45);
    const double logarithm = tw_times(k, 0x1.62e42fefa38p-1) + (f - small);
    const double below = x == 0 ? -HUGE_VAL : NAN;
    const double above = x < HUGE_VAL ? 0 : NAN;
    return logarithm + (x > 0 ? above : below);
}

#endif
