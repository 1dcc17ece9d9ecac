/* A thread's chunk of patterns, laid out so that a vector of them is tried against an outline at
 * once. */
#ifndef TW_SEARCH_CPU_ROSTER_H
#define TW_SEARCH_CPU_ROSTER_H

#include "search/cpu/lanes.h"
#include "search/cpu/shapes.h"

typedef struct tw_search_roster {
    struct tw_search_squad {
        tw_u32v letters;
        tw_i32v lengths, queries;
        tw_i32v bounds; /* as they were when last seen, so never too low */
    } squads[TW_SEARCH_MOST_CHUNK / TW_LANES];
    const tw_search_pattern *patterns;
    int count;
} tw_search_roster;

static inline void tw_search_enrol(tw_search_roster *roster, const tw_search_sink *sink,
                                   const tw_search_pattern *patterns, int count) {
    roster->patterns = patterns;
    roster->count = count;
    roster->squads[(count - 1) / TW_LANES] =
        (struct tw_search_squad){.bounds = (tw_i32v)tw_splat(~0U)};
    for (int i = 0; i < count; i++) {
        struct tw_search_squad *squad = &roster->squads[i / TW_LANES];
        squad->letters[i % TW_LANES] = patterns[i].letters;
        squad->lengths[i % TW_LANES] = patterns[i].m;
        squad->queries[i % TW_LANES] = patterns[i].query;
        squad->bounds[i % TW_LANES] = tw_search_bound(sink, &patterns[i]);
    }
}

/* What a pattern must satisfy. The gap is by how much its length lies outside the outline's. */
typedef struct tw_search_call_up {
    tw_search_outline outline;
    int32_t least_gap, most_gap, end_query;
} tw_search_call_up;

static inline tw_i32v tw_count_in_lanes(tw_u32v bits) {
    return (tw_i32v)(tw_count_in_bytes(bits) * 0x01010101 >> 24);
}

/* Lists the patterns that tw_search_least leaves, and returns their number. */
static inline int tw_search_choose(tw_search_roster *roster, const tw_search_sink *sink,
                                   tw_search_call_up call, const tw_search_pattern **chosen) {
    int count = 0;
    for (int first = 0; first < roster->count; first += TW_LANES) {
        struct tw_search_squad *squad = &roster->squads[first / TW_LANES];
        tw_i32v under = call.outline.shortest - squad->lengths;
        tw_i32v over = squad->lengths - call.outline.longest;
        under &= ~(under >> 31);
        over &= ~(over >> 31);
        const tw_i32v losing = tw_count_in_lanes(squad->letters & ~call.outline.some) + under;
        const tw_i32v gaining = tw_count_in_lanes(call.outline.all & ~squad->letters) + over;
        const tw_i32v failing = (squad->bounds - losing) | (squad->bounds - gaining) |
                                (under + over - call.least_gap) | (call.most_gap - under - over) |
                                (call.end_query - 1 - squad->queries);
        const uint64_t signs = UINT64_C(0x8888888888888888);
        for (uint64_t left = tw_bytes_below((tw_i8v)~failing, 0) & signs; left; left &= left - 1) {
            const int lane = __builtin_ctzll(left) / 4;
            chosen[count] = &roster->patterns[first + lane];
            squad->bounds[lane] = tw_search_bound(sink, chosen[count++]);
        }
    }
    return count;
}

#endif
