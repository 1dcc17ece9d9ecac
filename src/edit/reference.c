#include "edit/reference.h"

/* A cell is cost * EDIT - start, so that the minimum is the cheapest path and, among those, the one
 * that starts latest. */
#define EDIT ((int64_t)1 << 31)

static uint32_t symbol_at(const tw_edit_string *string, int32_t position) {
    int32_t index = string->backward ? string->length - 1 - position : position;
    return string->symbol_size == 1 ? ((const uint8_t *)string->symbols)[index]
                                    : ((const uint32_t *)string->symbols)[index];
}

tw_edit_match tw_edit_reference(tw_edit_string query, tw_edit_string target, tw_edit_mode mode,
                                int64_t *column) {
    int32_t m = query.length;
    for (int32_t i = 0; i <= m; i++)
        column[i] = i * EDIT;
    tw_edit_match best = {m, 0, 0};
    for (int32_t j = 1; j <= target.length; j++) {
        uint32_t symbol = symbol_at(&target, j - 1);
        int64_t diagonal = column[0];
        int64_t cell = column[0] = mode == TW_EDIT_INFIX ? -j : j * EDIT;
        for (int32_t i = 1; i <= m; i++) {
            int64_t substitution = diagonal + (symbol_at(&query, i - 1) != symbol) * EDIT;
            diagonal = column[i];
            int64_t not_from_above = TW_MIN(substitution, column[i] + EDIT);
            cell = column[i] = TW_MIN(not_from_above, cell + EDIT);
        }
        int32_t distance = (int32_t)TW_CEIL_DIV(cell, EDIT);
        if (mode == TW_EDIT_GLOBAL || distance < best.distance)
            best = (tw_edit_match){distance, (int32_t)(distance * EDIT - cell), j};
    }
    return best;
}
