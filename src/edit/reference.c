#include "edit/reference.h"

#include "edit/iupac.h"

/* A cell is cost * EDIT - start, so that the minimum is the cheapest path and, among those, the one
 * that starts latest. */
#define EDIT ((int64_t)1 << 31)

/* Rows and columns count from 1. */
static inline uint32_t symbol_at(const tw_edit_string *string, int32_t position) {
    return tw_symbol_at(string->symbols, string->symbol_size,
                        string->backward ? string->length - position : position - 1);
}

tw_edit_match tw_edit_reference(tw_edit_string query, tw_edit_string target, tw_edit_rule rule,
                                int64_t *columns, tw_edit_match *last_row) {
    const int32_t m = query.length;
    int64_t *column = columns;
    int64_t *left = column + m + 1;
    int64_t *two_left = left + m + 1;
    for (int32_t i = 0; i <= m; i++)
        column[i] = i * EDIT;
    tw_edit_match best = {m, 0, 0};
    if (last_row)
        last_row[0] = best;
    for (int32_t j = 1; j <= target.length; j++) {
        int64_t *oldest = two_left;
        two_left = left;
        left = column;
        column = oldest;
        const uint32_t symbol = symbol_at(&target, j);
        int64_t cell = column[0] = rule.mode == TW_EDIT_INFIX ? -j : j * EDIT;
        for (int32_t i = 1; i <= m; i++) {
            const uint32_t own = symbol_at(&query, i);
            int64_t least = left[i - 1] + !tw_symbols_match(rule.iupac, own, symbol) * EDIT;
            least = TW_MIN(least, left[i] + EDIT);
            if (rule.swaps && i > 1 && j > 1 &&
                tw_symbols_match(rule.iupac, own, symbol_at(&target, j - 1)) &&
                tw_symbols_match(rule.iupac, symbol_at(&query, i - 1), symbol))
                least = TW_MIN(least, two_left[i - 2] + EDIT);
            cell = column[i] = TW_MIN(least, cell + EDIT);
        }
        const int32_t distance = (int32_t)TW_CEIL_DIV(cell, EDIT);
        const tw_edit_match match = {distance, (int32_t)(distance * EDIT - cell), j};
        if (last_row)
            last_row[j] = match;
        if (rule.mode == TW_EDIT_GLOBAL || distance < best.distance)
            best = match;
    }
    return best;
}
