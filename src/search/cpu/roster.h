/* A thread's chunk of patterns, laid out so that a vector of them is tried against an outline at
 * once. */
#ifndef TW_SEARCH_CPU_ROSTER_H
#define TW_SEARCH_CPU_ROSTER_H

#include <stdlib.h>

#include "search/cpu/lanes.h"
#include "search/cpu/shapes.h"

typedef struct tw_search_roster {
    struct tw_search_squad {
        tw_u32v letters;
        tw_i32v lengths, queries;
        tw_i32v least_gaps; /* to any target */
        /* As they were when last seen, so never too low: the bound, and the last target at which a
         * tie with it can join the top. */
        tw_i32v bounds, last_ties;
    } squads[TW_SEARCH_MOST_CHUNK / TW_LANES];
    const tw_search_pattern *patterns;
    int count;
    int32_t closed_from; /* the target from which not even an exact match can join any top */
    int32_t bounds[TW_SEARCH_MOST_CHUNK]; /* of those that were last chosen, for their group */
} tw_search_roster;

/* A pattern that is longer or shorter than all the targets is nearest to the last or the first. */
static inline int32_t tw_search_nearest_length(const tw_search_job *job, int32_t m) {
    return tw_search_has_outlines(job) ? TW_CLAMP(m, job->targets.shortest, job->targets.longest)
                                       : m;
}

static inline void tw_search_see_bound(struct tw_search_squad *squad, int lane,
                                       const tw_search_sink *sink,
                                       const tw_search_pattern *pattern) {
    const int32_t bound = squad->bounds[lane] = tw_search_bound(sink, pattern);
    if (!sink->leaders || tw_search_lists_ends(sink))
        return;
    const uint64_t cutoff =
        TW_SEARCH_LOAD(sink->leaders + pattern->query * tw_search_leaders_each(sink));
    squad->last_ties[lane] = cutoff && tw_search_distance_of(sink, ~cutoff) == bound
                                 ? (int32_t)((~cutoff >> sink->place_shift & sink->place_mask) / 2)
                                 : INT32_MAX;
}

static inline void tw_search_enrol(tw_search_roster *roster, const tw_search_job *job,
                                   const tw_search_pattern *patterns, int count) {
    roster->patterns = patterns;
    roster->count = count;
    roster->closed_from = INT32_MAX;
    roster->squads[(count - 1) / TW_LANES] =
        (struct tw_search_squad){.bounds = (tw_i32v)tw_splat(~0U)};
    for (int i = 0; i < count; i++) {
        struct tw_search_squad *squad = &roster->squads[i / TW_LANES];
        squad->letters[i % TW_LANES] = patterns[i].letters;
        squad->lengths[i % TW_LANES] = patterns[i].m;
        squad->queries[i % TW_LANES] = patterns[i].query;
        squad->least_gaps[i % TW_LANES] =
            abs(patterns[i].m - tw_search_nearest_length(job, patterns[i].m));
        squad->last_ties[i % TW_LANES] = INT32_MAX;
        tw_search_see_bound(squad, i % TW_LANES, &job->sink, &patterns[i]);
    }
}

/* What a pattern must satisfy. The gap is by how much its nearest length lies outside the
 * outline's. */
typedef struct tw_search_call_up {
    tw_search_outline outline;
    int32_t least_gap, most_gap, end_query, first_target;
} tw_search_call_up;

static inline tw_i32v tw_count_in_lanes(tw_u32v bits) {
    return (tw_i32v)(tw_count_in_bytes(bits) * 0x01010101 >> 24);
}

/* Lists the patterns that tw_search_least leaves, and returns their number. */
static inline int tw_search_choose(tw_search_roster *roster, const tw_search_sink *sink,
                                   tw_search_call_up call, const tw_search_pattern **chosen) {
    if (call.first_target >= roster->closed_from)
        return 0;
    const uint64_t signs = UINT64_C(0x8888888888888888);
    int count = 0;
    tw_i32v closed = (tw_i32v)tw_splat(~0U);
    for (int first = 0; first < roster->count; first += TW_LANES) {
        struct tw_search_squad *squad = &roster->squads[first / TW_LANES];
        tw_i32v under = call.outline.shortest - squad->lengths;
        tw_i32v over = squad->lengths - call.outline.longest;
        under &= ~(under >> 31);
        over &= ~(over >> 31);
        const tw_i32v losing = tw_count_in_lanes(squad->letters & ~call.outline.some) + under;
        const tw_i32v gaining = tw_count_in_lanes(call.outline.all & ~squad->letters) + over;
        const tw_i32v bounds = squad->bounds + (squad->last_ties < call.first_target);
        closed &= bounds;
        const tw_i32v gaps = under + over - squad->least_gaps;
        const tw_i32v failing = (bounds - losing) | (bounds - gaining) | (gaps - call.least_gap) |
                                (call.most_gap - gaps) | (call.end_query - 1 - squad->queries);
        for (uint64_t left = tw_bytes_below((tw_i8v)~failing, 0) & signs; left; left &= left - 1) {
            const int lane = __builtin_ctzll(left) / 4;
            chosen[count] = &roster->patterns[first + lane];
            tw_search_see_bound(squad, lane, sink, chosen[count]);
            roster->bounds[count] =
                squad->bounds[lane] - (squad->last_ties[lane] < call.first_target);
            count += roster->bounds[count] >= 0;
        }
    }
    if (!(tw_bytes_below((tw_i8v)~closed, 0) & signs))
        roster->closed_from = call.first_target;
    return count;
}

#endif
