/* A path costs the difference of the lengths, and an excess: 1 for each row that it substitutes and
 * 2 for each that it deletes. For each small excess, keep the fewest columns that the rows so far
 * need. A row is matched at its symbol's next place, which the C library finds in vectors. */
#include "edit/cpu/skewed.h"

#include <string.h>
#include <wchar.h>

enum { MOST_LEVELS = 64 };

_Static_assert(sizeof(wchar_t) == sizeof(uint32_t), "wmemchr finds 32-bit symbols");

/* One past the first column from `from` on with a symbol, or `most` if that is no less. */
static int32_t after_next(const uint8_t *text, int32_t size, uint32_t symbol, int32_t from,
                          int32_t most) {
    if (from + 1 >= most)
        return most;
    const uint8_t *start = text + (int64_t)from * size;
    const size_t count = (size_t)(most - 1 - from);
    const uint8_t *found =
        size == 1 ? memchr(start, (int)symbol, count)
                  : (const void *)wmemchr((const wchar_t *)start, (wchar_t)symbol, count);
    return found ? (int32_t)((found - text) / size) + 1 : most;
}

static int32_t excess_below(const tw_edit_pair *pair, int32_t size, int32_t levels) {
    const int32_t too_many = pair->n + 1;
    int32_t needed[MOST_LEVELS];
    memset(needed, 0, (size_t)levels * sizeof *needed);
    for (int32_t row = 0; row < pair->m && needed[levels - 1] < too_many; row++) {
        const uint32_t symbol = tw_symbol_at(pair->pattern, size, row);
        for (int32_t level = levels - 1; level >= 0; level--) {
            const int32_t substituted = level > 0 ? needed[level - 1] + 1 : too_many;
            const int32_t deleted = level > 1 ? needed[level - 2] : too_many;
            needed[level] =
                after_next(pair->text, size, symbol, needed[level], TW_MIN(substituted, deleted));
        }
    }
    for (int32_t level = 0; level < levels; level++)
        if (needed[level] < too_many)
            return level;
    return -1;
}

/* Mostly the pattern is a subsequence. A second try takes as many levels as cost well under the
 * matrix. A swap has an excess of its own. */
int32_t tw_edit_excess(const tw_edit_job *job, const tw_edit_pair *pair) {
    if (excess_below(pair, job->symbol_size, 1) == 0)
        return 0;
    const int32_t levels =
        TW_MIN(TW_MIN(pair->n / TW_EDIT_SKEW / pair->m, pair->m + 1), MOST_LEVELS);
    return levels > 1 && !job->swaps ? excess_below(pair, job->symbol_size, levels) : -1;
}
