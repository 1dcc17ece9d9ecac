/* Chooses the seeds of patterns that have room for more than they need. A stretch that many
 * patterns share, such as a primer or the start of an address, is likely to be in many targets too.
 */
#include <stdlib.h>

#include "search/seeds.h"

enum { MOST_BITS = 24, RARE = 4 };

typedef struct {
    const tw_search_seeding *of;
    int bits;
    uint16_t *counts; /* by the hash of a seed */
} census;

/* The places to choose from. */
static int32_t slots_of(const tw_search_seeding *seeding, int64_t p) {
    const int32_t room = 1 + tw_search_reach(seeding->problem->job, seeding->problem->patterns[p].m,
                                             seeding->seed_length);
    return seeding->reaches[p] < 0 ? 0
                                   : (int32_t)TW_MIN(room, 2 * (int64_t)seeding->reaches[p] + 8);
}

static int32_t offset_of(const tw_search_seeding *seeding, int64_t p, int32_t slot) {
    const tw_search_problem *problem = seeding->problem;
    return (problem->patterns[p].m + problem->job->corpus.host.swaps) / slots_of(seeding, p) * slot;
}

static uint16_t *count_at(const census *all, int64_t p, int32_t slot) {
    return &all->counts[tw_search_seed_hash(all->of, p, offset_of(all->of, p, slot)) >>
                        (64 - all->bits)];
}

/* The first slots that are rare, or failing that the least common. */
static void choose(const census *all, int64_t p, int32_t *offsets) {
    const int32_t slots = slots_of(all->of, p);
    const int32_t needed = all->of->reaches[p] + 1;
    for (int32_t most = RARE, chosen = 0; chosen < needed; most *= 4) {
        chosen = 0;
        for (int32_t slot = 0; slot < slots && chosen < needed; slot++)
            if (slots == needed || *count_at(all, p, slot) <= most)
                offsets[chosen++] = offset_of(all->of, p, slot);
    }
}

tw_status tw_search_choose_seeds(const tw_search_seeding *seeding, int32_t *offsets) {
    const tw_search_problem *problem = seeding->problem;
    int64_t total = 0;
    for (int64_t p = 0; p < problem->count; p++)
        total += slots_of(seeding, p) > seeding->reaches[p] + 1 ? slots_of(seeding, p) : 0;
    census all = {seeding, tw_log2((uint32_t)TW_CLAMP(2 * total, 2, 1 << MOST_BITS)), NULL};
    if (!(all.counts = calloc((size_t)1 << all.bits, sizeof *all.counts)))
        return TW_OUT_OF_MEMORY(problem->job->context);
    for (int64_t p = 0; p < problem->count; p++) {
        const int32_t slots = slots_of(seeding, p);
        for (int32_t slot = 0; slots > seeding->reaches[p] + 1 && slot < slots; slot++) {
            uint16_t *count = count_at(&all, p, slot);
            *count += *count < UINT16_MAX;
        }
    }
    for (int64_t p = 0; p < problem->count; offsets += seeding->reaches[p++] + 1)
        choose(&all, p, offsets);
    free(all.counts);
    return TW_OK;
}
