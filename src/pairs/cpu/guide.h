/* The slot of a squared chord among any number of edges, in a few steps.
 *
 * Each octave is cut evenly, into twice as many entries as it has edges. An entry has the number of
 * edges in earlier entries, which are all below its chords. Most entries hold one edge at most. */
#ifndef TW_PAIRS_CPU_GUIDE_H
#define TW_PAIRS_CPU_GUIDE_H

#include <stdlib.h>
#include <string.h>

#include "pairs/meeting.h"

enum { TW_OCTAVES = 1 << 11 };

typedef struct tw_guide {
    struct tw_octave {
        uint32_t first, entries;
    } octaves[TW_OCTAVES];
    int32_t passed[];
} tw_guide;

static inline uint64_t tw_magnitude_bits(double chord2) {
    uint64_t bits;
    memcpy(&bits, &chord2, sizeof bits);
    return bits & INT64_MAX;
}

/* It never falls as the chord grows. */
static inline uint32_t tw_entry_of(const tw_guide *guide, double chord2) {
    const uint64_t bits = tw_magnitude_bits(chord2);
    const struct tw_octave octave = guide->octaves[bits >> 52];
    return octave.first + (uint32_t)((bits >> 20 & UINT32_MAX) * octave.entries >> 32);
}

/* NULL if memory runs out. The caller frees it. */
static inline tw_guide *tw_make_guide(const double *edges, int count) {
    const size_t entries = 2 * (size_t)count + 2;
    tw_guide *guide = calloc(1, sizeof *guide + entries * sizeof *guide->passed);
    if (!guide)
        return NULL;
    for (int i = 0; i < count; i++)
        guide->octaves[tw_magnitude_bits(edges[i]) >> 52].entries += 2;
    for (int i = 1; i < TW_OCTAVES; i++)
        guide->octaves[i].first = guide->octaves[i - 1].first + guide->octaves[i - 1].entries;
    for (int i = 0; i < count; i++)
        guide->passed[tw_entry_of(guide, edges[i]) + 1]++;
    for (size_t entry = 1; entry < entries; entry++)
        guide->passed[entry] += guide->passed[entry - 1];
    return guide;
}

/* For a chord below the last edge, given its entry. */
static inline int tw_guided_slot(const tw_guide *guide, const double *edges, uint32_t entry,
                                 double chord2) {
    int slot = guide->passed[entry];
    slot += edges[slot] <= chord2;
    return edges[slot] > chord2
               ? slot
               : tw_slot_of(edges, (tw_span){slot, guide->passed[entry + 1]}, chord2);
}

#endif
