/* A filter for global distances, from lengths and letters. A string's letters are a bit for each of
 * 32 classes of symbols that it has. Each class that the other string lacks takes an edit that does
 * not lengthen it, and a shorter string needs as many that do as it is shorter. */
#ifndef TW_SEARCH_OUTLINE_H
#define TW_SEARCH_OUTLINE_H

#include "edit/job.h"

/* Of some targets. */
typedef struct tw_search_outline {
    uint32_t some, all; /* the letters that some have, and that all have */
    int32_t shortest, longest;
} tw_search_outline;

/* IUPAC codes match across classes, so they have no letters. */
TW_SHARED uint32_t tw_search_letters(const tw_edit_job *job, const uint8_t *symbols, int64_t first,
                                     int32_t length) {
    uint32_t letters = 0;
    for (int32_t i = 0; !job->iupac && i < length; i++)
        letters |= 1U << tw_symbol_at(symbols, job->symbol_size, first + i) % 32;
    return letters;
}

/* No target of the outline is nearer than this to a pattern. */
TW_SHARED int32_t tw_search_least(tw_search_outline of, uint32_t letters, int32_t m) {
    const int32_t losing = tw_popcount(letters & ~of.some) + TW_MAX(of.shortest - m, 0);
    const int32_t gaining = tw_popcount(of.all & ~letters) + TW_MAX(m - of.longest, 0);
    return TW_MAX(losing, gaining);
}

#endif
