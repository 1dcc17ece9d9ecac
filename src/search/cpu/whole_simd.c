/* Global distances: the pattern's length, plus the steps of the last row up to a target's end.
 * Scores never fall along a diagonal, so a group is given up once all its lanes are over the bound
 * on the diagonal that ends their matrices. */
#include "search/cpu/meeting.h"

static inline int32_t spread_of(const tw_search_group *group) {
    return group->outline.longest - group->outline.shortest;
}

/* The row at which to look at that diagonal, or 0. */
static inline int32_t checkpoint(const tw_search_meeting *meeting, int32_t m, int32_t bound) {
    const tw_search_group *group = meeting->group;
    const int32_t depth = tw_search_depth(meeting->job->steps_per_edit, bound + spread_of(group));
    const int32_t row = depth + TW_MAX(m - group->outline.shortest, 0);
    return row + TW_MAX(TW_SEARCH_WORTHWHILE_ROWS, m / 4) <= m ? row : 0;
}

static inline int8_t threshold(int32_t most) {
    return (int8_t)TW_CLAMP(most + 1, -64, 64);
}

/* Writes the lowest byte of each lane as a cell of `size` bytes. */
TW_ALWAYS_INLINE void store_lanes(int bits, int32_t size, void *cells, tw_u32v vector) {
    union {
        tw_u32v vector;
        uint8_t bytes[sizeof vector];
        uint16_t halves[sizeof vector / 2];
    } lanes = {vector & ~0U / tw_low_bits(bits) * 0xFF};
#pragma omp simd
    for (int lane = 0; lane < 32 * TW_LANES / bits; lane++)
        tw_search_write(cells, size, lane,
                        bits == 8    ? lanes.bytes[lane]
                        : bits == 16 ? lanes.halves[lane]
                                     : (int32_t)lanes.vector[lane]);
}

TW_ALWAYS_INLINE void write_cells(const tw_search_meeting *meeting,
                                  const tw_search_pattern *pattern, tw_i8v surplus, int32_t bound,
                                  int bits, int32_t size) {
    const tw_search_sink *sink = &meeting->job->sink;
    const tw_search_piece *pieces = meeting->job->pieces + meeting->group->first;
    char *row = (char *)sink->matrix + pattern->query * sink->matrix_columns * size;
    const int32_t m = pattern->m;
    if (meeting->group->consecutive && m <= INT8_MAX - bits) {
        const tw_i8v distances = surplus + (int8_t)m;
        const int8_t most = (int8_t)TW_MIN(bound + 1, INT8_MAX);
        store_lanes(bits, size, row + (int64_t)pieces->target * size,
                    (tw_u32v)(distances - ((distances - most) & (distances > most))));
        return;
    }
    int8_t lanes[sizeof surplus];
    memcpy(lanes, &surplus, sizeof surplus);
#pragma GCC unroll 4
    for (int32_t lane = 0, count = meeting->group->lanes; lane < count; lane++)
        tw_search_write(row, size, pieces[lane].target,
                        TW_MIN(m + lanes[lane * bits / 8], bound + 1));
}

TW_ALWAYS_INLINE void write_any_cells(const tw_search_meeting *meeting,
                                      const tw_search_pattern *pattern, tw_i8v surplus,
                                      int32_t bound, int bits) {
    const int32_t size = meeting->job->sink.distance_size;
    if (size == 1)
        write_cells(meeting, pattern, surplus, bound, bits, 1);
    else if (size == 2)
        write_cells(meeting, pattern, surplus, bound, bits, 2);
    else if (size == 4)
        write_cells(meeting, pattern, surplus, bound, bits, 4);
    else
        write_cells(meeting, pattern, surplus, bound, bits, 8);
}

/* Targets of up to one word, as most words and names are. */
TW_ALWAYS_INLINE void meet_short(tw_search_meeting *meeting,
                                 const tw_search_pattern *const *patterns, int count, int bits,
                                 bool swaps) {
    const tw_search_sink *sink = &meeting->job->sink;
    const tw_search_group *group = meeting->group;
    const tw_search_piece *pieces = meeting->job->pieces + group->first;
    tw_u32v columns = {0};
    uint64_t lanes = 0;
    bool in_turn = sink->leaders; /* whether a tie in a later lane comes later for a top */
    for (int32_t lane = 0; lane < group->lanes; lane++) {
        columns[lane * bits / 32] |= tw_low_bits(pieces[lane].length) << lane * bits % 32;
        lanes |= UINT64_C(1) << lane * bits / 8;
        in_turn &= !lane || pieces[lane].target > pieces[lane - 1].target;
    }
    const uint32_t each_lane = ~0U / tw_low_bits(bits);
    for (int p = 0; p < count; p++) {
        const tw_search_pattern *pattern = patterns[p];
        const tw_search_descent descent = tw_search_descent_of(meeting, pattern);
        const int32_t m = pattern->m;
        const int32_t bound = meeting->roster.bounds[p];
        tw_search_word word = tw_search_top_row(TW_EDIT_GLOBAL);
        const int32_t pause = sink->matrix ? 0 : checkpoint(meeting, m, bound);
        int32_t row = 0;
        if (pause) {
            for (; row < pause; row++)
                tw_search_step(bits, swaps, &word, *tw_search_row(&descent, row), NULL);
            const uint32_t before = tw_low_bits(row + group->outline.shortest - m) * each_lane;
            const tw_i8v surplus =
                tw_count_surplus(bits, word.rising & before, word.falling & before);
            if (!(tw_bytes_below(surplus, threshold(bound - row + spread_of(group))) & lanes))
                continue;
        }
        for (; row < m; row++)
            tw_search_step(bits, swaps, &word, *tw_search_row(&descent, row), NULL);
        const tw_i8v surplus =
            tw_count_surplus(bits, word.rising & columns, word.falling & columns);
        if (sink->matrix) {
            write_any_cells(meeting, pattern, surplus, bound, bits);
            continue;
        }
        for (uint64_t left = tw_bytes_below(surplus, threshold(bound - m)) & lanes; left;) {
            const int byte = __builtin_ctzll(left);
            const int32_t target = pieces[byte * 8 / bits].target;
            tw_search_report(sink, &meeting->tray, pattern, target, 0, m + surplus[byte]);
            left &= left - 1;
            if (left && in_turn)
                left &= tw_bytes_below(
                    surplus, threshold(tw_search_bound_from(sink, pattern, target + 1, 0) - m));
        }
    }
}

/* The scores of row `rows`, at a column for each lane. */
static tw_i32v scores_at(tw_search_meeting *meeting, const tw_search_descent *descent, int32_t rows,
                         int32_t words, tw_i32v columns) {
    TW_SIMD_NAME(tw_search_descend)
    (descent, TW_EDIT_GLOBAL, rows, 0, words, meeting->carries, meeting->row);
    tw_i32v scores = (tw_i32v)tw_splat((uint32_t)rows);
    for (int32_t word = 0; word < words; word++, columns -= 32) {
        const tw_u32v before =
            ((tw_u32v)(columns > 31) | ((tw_splat(1) << ((tw_u32v)columns & 31)) - 1)) &
            (tw_u32v)(columns > 0);
        const tw_i8v surplus =
            tw_count_surplus(32, meeting->row[word][0] & before, meeting->row[word][1] & before);
        scores += (tw_i32v)((tw_u32v)surplus << 24) >> 24;
    }
    return scores;
}

static void meet_long(tw_search_meeting *meeting, const tw_search_pattern *const *patterns,
                      int count) {
    const tw_search_sink *sink = &meeting->job->sink;
    const tw_search_group *group = meeting->group;
    const tw_search_piece *pieces = meeting->job->pieces + group->first;
    tw_i32v lengths = {0};
    for (int32_t lane = 0; lane < group->lanes; lane++)
        lengths[lane] = pieces[lane].length;
    for (int p = 0; p < count; p++) {
        const tw_search_pattern *pattern = patterns[p];
        tw_search_descent descent = tw_search_descent_of(meeting, pattern);
        const int32_t m = pattern->m;
        const int32_t bound = meeting->roster.bounds[p];
        descent.low = ((int64_t)group->outline.shortest - m - bound) / 2;
        descent.high = ((int64_t)group->outline.longest - m + bound) / 2;
        tw_i32v scores = {0};
        bool alive = true;
        /* Strings may agree in a primer and no further, so each look goes further than the last. */
        for (int32_t row = checkpoint(meeting, m, bound); alive && row;
             row = row + 3 < m / 5 ? 3 * row + 8 : 0) {
            scores =
                scores_at(meeting, &descent, row, TW_CEIL_DIV(row + group->outline.longest - m, 32),
                          lengths + (row - m));
            alive = false;
            for (int32_t lane = 0; lane < group->lanes; lane++)
                alive |= scores[lane] <= bound;
        }
        if (alive)
            scores = scores_at(meeting, &descent, m, meeting->table.words, lengths);
        for (int32_t lane = 0; (alive || sink->matrix) && lane < group->lanes; lane++)
            if (scores[lane] <= bound || sink->matrix)
                tw_search_report(sink, &meeting->tray, pattern, pieces[lane].target, 0,
                                 scores[lane]);
    }
}

#define DEFINE_SHORT(name, bits, swaps)                                                            \
    static void name(tw_search_meeting *meeting, const tw_search_pattern *const *patterns,         \
                     int count) {                                                                  \
        meet_short(meeting, patterns, count, bits, swaps);                                         \
    }
#define DEFINE_SHORTS(bits)                                                                        \
    DEFINE_SHORT(meet_##bits, bits, false) DEFINE_SHORT(meet_swaps_##bits, bits, true)
DEFINE_SHORTS(8)
DEFINE_SHORTS(16)
DEFINE_SHORTS(32)

void TW_SIMD_NAME(tw_search_meet_whole)(tw_search_meeting *meeting,
                                        const tw_search_pattern *const *patterns, int count) {
    static tw_search_meeter *const shorts[][2] = {
        {meet_8, meet_swaps_8}, {meet_16, meet_swaps_16}, {meet_32, meet_swaps_32}};
    (meeting->table.words > 1 ? meet_long
                              : shorts[meeting->group->bits / 16][meeting->job->corpus.host.swaps])(
        meeting, patterns, count);
}
