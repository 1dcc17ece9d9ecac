/* Words of only two values, such as flags, are sorted by counting. Others show a third at once. */
#ifndef TW_SORT_CPU_TEMPLATE_TWO_VALUES_H
#define TW_SORT_CPU_TEMPLATE_TWO_VALUES_H

#include "sort/cpu/template/vector.h"

static bool sort_two_valued(void *untyped, int64_t count, tw_word_order order) {
    enum { STRIDE = 256 };
    word *words = untyped;
    const word one = words[0];
    word other = one;
    for (int i = 1; i < TW_MIN(count, STRIDE) && other == one; i++)
        other = words[i];
    if (other == one)
        return false;
    int64_t ones = 0;
    for (int64_t at = 0; at < count; at += STRIDE) {
        const int some = (int)TW_MIN(count - at, STRIDE);
        word of_one = 0;
        word of_other = 0;
        for (int i = 0; i < some; i++) {
            of_one += words[at + i] == one;
            of_other += words[at + i] == other;
        }
        if (of_one + of_other < some)
            return false;
        ones += of_one;
    }
    const bool one_first = tw_key_of(one, order) < tw_key_of(other, order);
    const int64_t lower = one_first ? ones : count - ones;
    for (int64_t i = 0; i < lower; i++)
        words[i] = one_first ? one : other;
    for (int64_t i = lower; i < count; i++)
        words[i] = one_first ? other : one;
    return true;
}

#endif
