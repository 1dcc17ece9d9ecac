#include "search/seeds.h"

#include <stdlib.h>

#include "primitive/segments.h"
#include "search/tray.h"

enum { STRETCH = 1 << 14, FILTER_BITS = 5 }; /* the filter has 32 bits for each bucket */

typedef struct {
    uint32_t check; /* more bits of the hash */
    int32_t pattern, offset;
    int32_t m, reach; /* of the pattern, so that a seed in the wrong place costs no other load */
} seed;

typedef struct {
    tw_search_seeding of;
    int32_t *offsets; /* of the seeds, pattern by pattern */
    int64_t columns;  /* of a target, in which a seed can lie */
    int bucket_bits;
    struct bucket {
        uint32_t filter;
        int32_t first; /* of its seeds, which end where those of the next bucket start */
    } * buckets;
    seed *seeds;
    uint32_t *tallies; /* of each pattern's leads */
    int64_t *steps;
} table;

/* Of the hash for each symbol, so that none before a seed stays in it. */
static int shift_for(int32_t seed_length) {
    return TW_MIN(TW_CEIL_DIV(64, seed_length), 32);
}

static inline uint64_t rolled(uint64_t hash, int shift, uint32_t symbol) {
    return (hash << shift) + (symbol + 1) * UINT64_C(0xD6E8FEB86659FD93);
}

static inline uint64_t mixed(uint64_t hash) {
    return hash * UINT64_C(0x9E3779B97F4A7C15);
}

static inline uint32_t filter_bit(uint64_t mix, int bucket_bits) {
    return 1U << (mix >> (64 - FILTER_BITS - bucket_bits)) % 32;
}

uint64_t tw_search_seed_hash(const tw_search_seeding *seeding, int64_t p, int32_t offset) {
    const tw_edit_job *host = &seeding->problem->job->corpus.host;
    const int64_t first = seeding->problem->patterns[p].symbols + offset;
    const int shift = shift_for(seeding->seed_length);
    uint64_t hash = 0;
    for (int32_t i = 0; i < seeding->seed_length; i++)
        hash = rolled(hash, shift, tw_symbol_at(host->queries, host->symbol_size, first + i));
    return mixed(hash);
}

/* Counts the seeds of each bucket, or with the sums of those counts puts them in place. */
static void add_seeds(table *all, bool place) {
    const tw_search_problem *problem = all->of.problem;
    const int32_t *offset = all->offsets;
    for (int32_t p = 0; p < problem->count; p++) {
        const int32_t reach = all->of.reaches[p];
        for (int32_t s = 0; s <= reach; s++, offset++) {
            const uint64_t mix = tw_search_seed_hash(&all->of, p, *offset);
            struct bucket *bucket = &all->buckets[mix >> (64 - all->bucket_bits)];
            bucket->filter |= filter_bit(mix, all->bucket_bits);
            bucket->first += place ? -1 : 1;
            if (place)
                all->seeds[bucket->first] =
                    (seed){(uint32_t)(mix >> 16), p, *offset, problem->patterns[p].m, reach};
            all->columns = TW_MAX(all->columns, (int64_t)*offset + reach + all->of.seed_length);
        }
    }
}

/* Lists the leads of the seeds that may lie at `column` of a target, and returns how many it tried.
 */
static int64_t follow(const table *all, tw_search_tray *tray, uint64_t mix, int64_t target,
                      int32_t column) {
    const tw_search_job *job = all->of.problem->job;
    const tw_edit_job *host = &job->corpus.host;
    const int64_t size = host->symbol_size;
    const int32_t n = tw_side_length(&job->targets, target);
    const uint8_t *text = host->targets + (tw_side_place(&job->targets, target) + column) * size;
    const struct bucket *bucket = &all->buckets[mix >> (64 - all->bucket_bits)];
    const seed *last = all->seeds + bucket[1].first;
    for (const seed *own = all->seeds + bucket->first; own < last; own++) {
        const tw_search_pattern *pattern = &all->of.problem->patterns[own->pattern];
        const int32_t diagonal = column - own->offset;
        const int64_t forced = job->sink.mode == TW_EDIT_INFIX
                                   ? 0
                                   : llabs(diagonal) + (job->sink.mode == TW_EDIT_GLOBAL
                                                            ? llabs((int64_t)n - own->m - diagonal)
                                                            : 0);
        if (forced > own->reach || own->check != (uint32_t)(mix >> 16) ||
            !tw_search_meets_target(&job->sink, pattern, target) ||
            TW_SEARCH_LOAD(&all->tallies[own->pattern]) > all->of.most_each ||
            memcmp(text, host->queries + (pattern->symbols + own->offset) * size,
                   (size_t)(all->of.seed_length * size)) != 0)
            continue;
        TW_SEARCH_ADD(&all->tallies[own->pattern], 1U);
        const int64_t end = job->sink.mode == TW_EDIT_INFIX ? TW_MIN(diagonal + pattern->m, n) : 0;
        tw_search_add(&all->of.leads, tray,
                      (uint64_t)own->pattern << TW_SEARCH_LEAD_SHIFT |
                          (uint64_t)(tw_search_lead_place(job, target) + end));
    }
    return bucket[1].first - bucket->first;
}

/* Tries the seeds that start from `first` up to `end` in a target. */
TW_ALWAYS_INLINE int64_t scan(const table *all, tw_search_tray *tray, int32_t size, int64_t target,
                              int32_t first, int32_t end) {
    const tw_search_job *job = all->of.problem->job;
    const uint8_t *text = job->corpus.host.targets + tw_side_place(&job->targets, target) * size;
    const struct bucket *buckets = all->buckets;
    const int32_t last = all->of.seed_length - 1;
    const int shift = shift_for(all->of.seed_length);
    const int bits = all->bucket_bits;
    int64_t steps = 0;
    uint64_t hash = 0;
    for (int32_t i = 0; i < last; i++)
        hash = rolled(hash, shift, tw_symbol_at(text, size, first + i));
    for (int32_t column = first; column < end; column++) {
        hash = rolled(hash, shift, tw_symbol_at(text, size, column + last));
        if (buckets[mixed(hash) >> (64 - bits)].filter & filter_bit(mixed(hash), bits))
            steps += follow(all, tray, mixed(hash), target, column);
    }
    return steps;
}

static void scan_stretches(const void *shared, void *tray, int64_t first, int64_t end) {
    const table *all = shared;
    const tw_search_job *job = all->of.problem->job;
    const tw_edit_side *targets = &job->targets;
    const int64_t first_target = job->sink.meets == TW_MEETS_LATER
                                     ? TW_CLAMP(job->sink.first_own, 0, job->targets.count)
                                     : 0;
    for (int64_t from = first * STRETCH;
         from < end * STRETCH && !tw_search_overflows(&all->of.leads); from += STRETCH) {
        int64_t steps = 0;
        int64_t target = tw_segment_at((tw_segments){targets->offsets, targets->count},
                                       targets->offsets[0] + from);
        for (target = TW_MAX(target, first_target);
             target < targets->count && tw_side_place(targets, target) < from + STRETCH; target++) {
            const int64_t start = from - tw_side_place(targets, target);
            const int64_t starts =
                TW_MIN(tw_side_length(targets, target), all->columns) - all->of.seed_length + 1;
            const int32_t low = (int32_t)TW_MAX(start, 0);
            const int32_t high = (int32_t)TW_MIN(start + STRETCH, starts);
            if (low < high)
                steps += job->corpus.host.symbol_size == 1 ? scan(all, tray, 1, target, low, high)
                                                           : scan(all, tray, 4, target, low, high);
        }
        tw_search_flush(&all->of.leads, tray);
        if ((double)(TW_SEARCH_ADD(all->steps, steps) + steps) > all->of.most_steps)
            TW_SEARCH_ADD(all->of.leads.count, all->of.leads.capacity + 1);
    }
}

tw_status tw_search_find_leads(tw_search_seeding *seeding) {
    const tw_search_problem *problem = seeding->problem;
    const tw_search_job *job = problem->job;
    int64_t seeds = 0;
    for (int64_t p = 0; p < problem->count; p++)
        seeds += seeding->reaches[p] + 1;
    if (!seeds)
        return TW_OK;
    table all = {.of = *seeding,
                 .columns = job->sink.mode == TW_EDIT_INFIX ? TW_MAX_LENGTH : 0,
                 .bucket_bits = TW_MAX(tw_log2((uint32_t)seeds) + 1, 11),
                 .steps = &seeding->steps};
    all.buckets = calloc(((size_t)1 << all.bucket_bits) + 1, sizeof *all.buckets);
    all.seeds = malloc((size_t)seeds * sizeof *all.seeds);
    all.offsets = malloc((size_t)seeds * sizeof *all.offsets);
    all.tallies = calloc((size_t)problem->count, sizeof *all.tallies);
    tw_status status = all.buckets && all.seeds && all.offsets && all.tallies
                           ? tw_search_choose_seeds(seeding, all.offsets)
                           : TW_OUT_OF_MEMORY(job->context);
    if (status == TW_OK) {
        add_seeds(&all, false);
        for (int64_t i = 0; i < INT64_C(1) << all.bucket_bits; i++)
            all.buckets[i + 1].first += all.buckets[i].first;
        add_seeds(&all, true);
        status = tw_parallel_for(
            job->context, &(tw_loop){TW_CEIL_DIV(job->targets.total, STRETCH), 4, seeding->threads,
                                     sizeof(tw_search_tray), scan_stretches, &all});
        for (int64_t p = 0; p < problem->count; p++)
            if (all.tallies[p] > seeding->most_each)
                seeding->reaches[p] = -1;
    }
    free(all.buckets);
    free(all.seeds);
    free(all.offsets);
    free(all.tallies);
    return tw_unless_cancelled(job->context, status);
}
