/* Where every variant puts what it finds for a block of queries, on either device: a matrix, or a
 * list of hits in any order.
 *
 * Each query has a bound, above which no distance is a hit. For `top` and `best` it falls as hits
 * come in, but never below the last distance that is to be kept. So timing decides only how many
 * surplus hits are listed, and sorting and trimming the list give one result. */
#ifndef TW_SEARCH_SINK_H
#define TW_SEARCH_SINK_H

#include "edit/job.h"
#include "search/atomics.h"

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
    int64_t first_own; /* in a search among the queries: the target that the first one is */
    int32_t *bounds;

    /* For `top`, each query has a cutoff and then `chains` of `links` keys: the lowest so far of
     * the hits whose hash picks that chain. Together they are at least a top, so no key above the
     * highest of them is a result. All are stored inverted, so that 0 is no key. */
    unsigned long long *leaders;
    int32_t chains, links;

    /* A hit is one key, whose order is that of the results. Its place stands for the target, the
     * strand and the end. */
    tw_search_list hits;
    int32_t query_shift, distance_shift, place_shift;
    uint64_t distance_mask, place_mask;

    void *matrix; /* the block's rows; NULL for hits */
    int64_t matrix_columns;
    int32_t distance_size;
} tw_search_sink;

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
    const int64_t query = sink->first_own + pattern->query;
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

TW_SHARED uint64_t tw_search_key(const tw_search_sink *sink, const tw_search_pattern *pattern,
                                 int64_t target, int32_t end, int32_t distance) {
    const int64_t *ends = sink->target_offsets + target;
    int64_t place = tw_search_first_place(sink, target) + end;
    if (pattern->reversed)
        place += 1 + (sink->mode == TW_EDIT_INFIX ? ends[1] - ends[0] : 0);
    return (uint64_t)pattern->query << sink->query_shift |
           (uint64_t)distance << sink->distance_shift | (uint64_t)place << sink->place_shift;
}

TW_SHARED int64_t tw_search_leaders_each(const tw_search_sink *sink) {
    return 1 + (int64_t)sink->chains * sink->links;
}

TW_SHARED int32_t tw_search_distance_of(const tw_search_sink *sink, uint64_t key) {
    return (int32_t)(key >> sink->distance_shift & sink->distance_mask);
}

/* The bound for a target's ends from `end` on: 1 lower, if ties there come too late for the top. */
TW_SHARED int32_t tw_search_bound_from(const tw_search_sink *sink, const tw_search_pattern *pattern,
                                       int64_t target, int32_t end) {
    const int32_t bound = tw_search_bound(sink, pattern);
    return bound -
           (sink->leaders &&
            ~tw_search_key(sink, pattern, target, end, bound) <
                TW_SEARCH_LOAD(sink->leaders + pattern->query * tw_search_leaders_each(sink)));
}

/* Whether a hit may be in its query's top. If so it joins its chain, where each link keeps the
 * better of two keys and passes the other on. Now and then it renews the cutoff, and the bound with
 * it. */
TW_SHARED bool tw_search_joins_leaders(const tw_search_sink *sink, int32_t query, uint64_t key) {
    unsigned long long *cutoff = sink->leaders + query * tw_search_leaders_each(sink);
    if (~key < TW_SEARCH_LOAD(cutoff))
        return false;
    const uint64_t hash = key * UINT64_C(0x9E3779B97F4A7C15);
    const uint64_t chains = (uint64_t)sink->chains;
    unsigned long long *chain = cutoff + 1 + ((hash >> 32) * chains >> 32) * (uint64_t)sink->links;
    unsigned long long passed = ~key;
    for (int32_t link = 0; passed && link < sink->links; link++) {
        const unsigned long long held = tw_search_raise(&chain[link], passed);
        passed = TW_MIN(passed, held);
    }
    if ((hash >> 16 & 0xFFFF) * chains >> 16)
        return true;
    unsigned long long last = ~0ULL;
    for (int64_t i = 1; last && i <= sink->chains; i++) {
        const unsigned long long own = TW_SEARCH_LOAD(&cutoff[i * sink->links]);
        last = TW_MIN(last, own);
    }
    if (last > tw_search_raise(cutoff, last))
        tw_search_lower(&sink->bounds[query], tw_search_distance_of(sink, ~last));
    return true;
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
    if (sink->best && distance < bound)
        tw_search_lower(&sink->bounds[pattern->query], distance);
    *key = tw_search_key(sink, pattern, target, end, distance);
    return !sink->leaders || tw_search_joins_leaders(sink, pattern->query, *key);
}

/* Whether key number `index` of a sorted list is one of the results. */
TW_SHARED bool tw_search_keeps(const tw_search_sink *sink, int64_t index) {
    const uint64_t *keys = sink->hits.keys;
    const uint64_t query = keys[index] >> sink->query_shift;
    return tw_search_distance_of(sink, keys[index]) <= sink->bounds[query] &&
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
