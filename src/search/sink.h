/* Where every variant puts what it finds for a block of queries, on either device: a matrix, or a
 * list of hits in any order.
 *
 * Each query has a bound, above which no distance is a hit. For `top` and `best` it falls as hits
 * come in, but never below the last distance that is to be kept. So timing decides only how many
 * surplus hits are listed, and sorting and trimming the list give one result. */
#ifndef TW_SEARCH_SINK_H
#define TW_SEARCH_SINK_H

#include "edit/job.h"

/* A query on one strand. */
typedef struct tw_search_pattern {
    int64_t symbols; /* the place of the first */
    int32_t m;
    int32_t query; /* counted within the block */
    int32_t reversed;
    int32_t floor;   /* its hits below this distance are listed already */
    int32_t nearest; /* the first piece that is not shorter */
    uint32_t letters;
} tw_search_pattern;

/* A count above the capacity says that keys were lost. */
typedef struct tw_search_list {
    uint64_t *keys;
    unsigned long long *count;
    unsigned long long capacity;
} tw_search_list;

/* The targets that a query meets. */
typedef enum tw_search_meets { TW_MEETS_ALL, TW_MEETS_OTHERS, TW_MEETS_LATER } tw_search_meets;

typedef struct tw_search_sink {
    tw_edit_mode mode;
    tw_search_meets meets;
    double least_similarity;
    int64_t top;
    bool best;
    const int64_t *target_offsets;
    int64_t first_query;
    int32_t *bounds;

    /* For `top`: how many hits each query has in each bin of distances. */
    uint32_t *tallies;
    int32_t bins, bin_shift;

    /* A hit is one key, whose order is that of the results. Its place stands for the target, the
     * strand and the end. */
    tw_search_list hits;
    int32_t query_shift, distance_shift, place_shift;
    uint64_t distance_mask, place_mask;

    void *matrix; /* the block's rows; NULL for hits */
    int64_t matrix_columns;
    int32_t distance_size;
} tw_search_sink;

#ifdef __CUDACC__
#define TW_SEARCH_LOAD(place) __ldcg(place)
#define TW_SEARCH_ADD(place, amount) atomicAdd(place, amount)
TW_SHARED void tw_search_lower(int32_t *bound, int32_t to) {
    atomicMin(bound, to);
}
#else
#define TW_SEARCH_LOAD(place) __atomic_load_n(place, __ATOMIC_RELAXED)
#define TW_SEARCH_ADD(place, amount) __atomic_fetch_add(place, amount, __ATOMIC_RELAXED)
TW_SHARED void tw_search_lower(int32_t *bound, int32_t to) {
    int32_t seen = TW_SEARCH_LOAD(bound);
    while (to < seen &&
           !__atomic_compare_exchange_n(bound, &seen, to, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
        continue;
}
#endif

TW_SHARED bool tw_search_is_ranked(const tw_search_sink *sink) {
    return sink->top || sink->best;
}

/* Whether each end in a target is a candidate of its own. */
TW_SHARED bool tw_search_lists_ends(const tw_search_sink *sink) {
    return sink->mode == TW_EDIT_INFIX && !sink->matrix;
}

TW_SHARED int32_t tw_search_bound(const tw_search_sink *sink, const tw_search_pattern *pattern) {
    return TW_SEARCH_LOAD(&sink->bounds[pattern->query]);
}

TW_SHARED bool tw_search_overflows(const tw_search_list *list) {
    return list->count && TW_SEARCH_LOAD(list->count) > list->capacity;
}

TW_SHARED bool tw_search_meets_target(const tw_search_sink *sink, const tw_search_pattern *pattern,
                                      int64_t target) {
    const int64_t query = sink->first_query + pattern->query;
    return sink->meets == TW_MEETS_ALL || target > query ||
           (sink->meets == TW_MEETS_OTHERS && target != query);
}

TW_SHARED bool tw_search_is_similar(double least, int64_t length, int64_t distance) {
    return least == 0 || length == 0 || (double)(length - distance) / (double)length >= least;
}

/* The place of a target's first candidate. Each strand then has one, or one for each end. */
TW_SHARED int64_t tw_search_first_place(const tw_search_sink *sink, int64_t target) {
    return 2 * (target + (sink->mode == TW_EDIT_INFIX
                              ? sink->target_offsets[target] - sink->target_offsets[0]
                              : 0));
}

/* Counts a hit, and lowers its query's bound to the end of the bin that completes the top. */
TW_SHARED void tw_search_tighten(const tw_search_sink *sink, int32_t query, int32_t distance,
                                 int32_t bound) {
    if (!sink->tallies) {
        if (tw_search_is_ranked(sink) && distance < bound)
            tw_search_lower(&sink->bounds[query], distance);
        return;
    }
    uint32_t *tallies = sink->tallies + (int64_t)query * sink->bins;
    const int32_t open_bins = bound >> sink->bin_shift;
    if (distance >> sink->bin_shift >= open_bins)
        return;
    TW_SEARCH_ADD(&tallies[distance >> sink->bin_shift], 1U);
    int64_t sum = 0;
    for (int32_t bin = 0; bin < open_bins; bin++) {
        if ((sum += TW_SEARCH_LOAD(&tallies[bin])) >= sink->top) {
            tw_search_lower(&sink->bounds[query], ((bin + 1) << sink->bin_shift) - 1);
            return;
        }
    }
}

/* Takes in a candidate, once. If it may be a hit, returns true and the key to list. `end` is 0
 * unless ends are listed. */
TW_SHARED bool tw_search_admit(const tw_search_sink *sink, const tw_search_pattern *pattern,
                               int64_t target, int32_t end, int32_t distance, uint64_t *key) {
    const int32_t bound = tw_search_bound(sink, pattern);
    if (distance > bound || distance < pattern->floor ||
        !tw_search_meets_target(sink, pattern, target))
        return false;
    const int64_t *ends = sink->target_offsets + target;
    if (sink->least_similarity > 0 && sink->mode == TW_EDIT_GLOBAL &&
        !tw_search_is_similar(sink->least_similarity, TW_MAX(pattern->m, ends[1] - ends[0]),
                              distance))
        return false;
    tw_search_tighten(sink, pattern->query, distance, bound);
    int64_t place = tw_search_first_place(sink, target) + end;
    if (pattern->reversed)
        place += 1 + (sink->mode == TW_EDIT_INFIX ? ends[1] - ends[0] : 0);
    *key = (uint64_t)pattern->query << sink->query_shift |
           (uint64_t)distance << sink->distance_shift | (uint64_t)place << sink->place_shift;
    return true;
}

/* Whether key number `index` of a sorted list is one of the results. */
TW_SHARED bool tw_search_keeps(const tw_search_sink *sink, int64_t index) {
    const uint64_t *keys = sink->hits.keys;
    const uint64_t query = keys[index] >> sink->query_shift;
    return (int64_t)(keys[index] >> sink->distance_shift & sink->distance_mask) <=
               sink->bounds[query] &&
           (!sink->top || index < sink->top ||
            keys[index - sink->top] >> sink->query_shift != query);
}

/* `distance` is at most the bound plus 1. */
TW_SHARED void tw_search_write(void *matrix, int32_t distance_size, int64_t cell,
                               int32_t distance) {
    if (distance_size == 1)
        ((uint8_t *)matrix)[cell] = (uint8_t)distance;
    else if (distance_size == 2)
        ((uint16_t *)matrix)[cell] = (uint16_t)distance;
    else if (distance_size == 4)
        ((uint32_t *)matrix)[cell] = (uint32_t)distance;
    else
        ((uint64_t *)matrix)[cell] = (uint64_t)distance;
}

#endif
