/* Prefix and infix matches, which may end at any column of the last row. A screen finds the few
 * words that may hold a score within the bound, and only their lanes are walked.
 *
 * In a long text a low bound is passed after a few rows nearly everywhere. So those rows go first,
 * and the whole pattern only around the columns that are still live. */
#include "search/cpu/meeting.h"

/* Moves `scores` to the end of a word. Returns a bit for each of its bytes in which a score may be
 * within its lane's bound: none is below the byte's first score less all its falls. */
static inline uint64_t screen(const tw_u32v word[2], tw_i32v *scores, tw_i32v bounds) {
    const tw_u32v rises = tw_count_in_bytes(word[0]);
    tw_u32v sums = rises + 0x08080808 - tw_count_in_bytes(word[1]); /* 8 more in each byte */
    sums += sums << 8;
    sums += sums << 16;
    const tw_u32v lows = sums + 0x00081018 - rises; /* 32 more */
    tw_i32v room = bounds - *scores + 33;
    room &= room > 0;
    room = (room | (room > 127)) & 127;
    *scores += (tw_i32v)(sums >> 24) - 32;
    return tw_bytes_below((tw_i8v)((tw_u8v)lows - (tw_u8v)((tw_u32v)room * 0x01010101)), 0);
}

/* Takes the first lane from what a screen returned, and starts a walk along its word. */
static inline int next_lane(const tw_search_meeting *meeting, uint64_t *flags, int32_t word,
                            tw_i32v scores, tw_search_walk *walk) {
    const int lane = __builtin_ctzll(*flags) / 4;
    const int32_t columns = lane < meeting->group->lanes ? meeting->table.columns[lane] : 0;
    *flags &= ~(UINT64_C(15) << 4 * lane);
    *walk = tw_search_walk_from(meeting->row[word][0][lane], meeting->row[word][1][lane],
                                scores[lane], TW_MIN(columns - 32 * word, 32));
    return lane;
}

static tw_i32v splat(int32_t value) {
    return (tw_i32v){0} + value;
}

static void report_lowest(tw_search_meeting *meeting, const tw_search_pattern *pattern,
                          const tw_search_descent *descent) {
    const tw_search_sink *sink = &meeting->job->sink;
    const int32_t m = pattern->m;
    const int32_t bound = tw_search_bound(sink, pattern);
    int32_t words = meeting->table.words;
    if (sink->mode == TW_EDIT_PREFIX)
        words = (int32_t)TW_MIN(words, TW_CEIL_DIV((int64_t)m + bound, 32));
    TW_SIMD_NAME(tw_search_descend)
    (descent, sink->mode, m, 0, words, meeting->carries, meeting->row);
    tw_i32v scores = splat(m);
    tw_i32v better = splat(TW_MIN(m, bound + 1) - 1); /* than the best so far */
    for (int32_t word = 0; word < words; word++) {
        const tw_i32v before = scores;
        for (uint64_t flags = screen(meeting->row[word], &scores, better); flags;) {
            tw_search_walk walk;
            const int lane = next_lane(meeting, &flags, word, before, &walk);
            int32_t own = better[lane];
            while (tw_search_walk_on(&walk, own))
                own = walk.score - 1;
            better[lane] = own;
        }
    }
    for (int32_t lane = 0; lane < meeting->group->lanes; lane++)
        if (better[lane] < bound || sink->matrix)
            tw_search_report(sink, &meeting->tray, pattern,
                             meeting->job->pieces[meeting->group->first + lane].target, 0,
                             better[lane] + 1);
}

static int32_t group_bound(const tw_search_meeting *meeting, const tw_search_pattern *pattern) {
    const tw_search_sink *sink = &meeting->job->sink;
    const tw_search_piece *pieces = meeting->job->pieces + meeting->group->first;
    const int32_t bound = tw_search_bound(sink, pattern);
    for (int32_t lane = 0; lane < meeting->group->lanes; lane++)
        if (tw_search_bound_from(sink, pattern, pieces[lane].target, pieces[lane].column) >= bound)
            return bound;
    return bound - 1;
}

static void report_ends(tw_search_meeting *meeting, const tw_search_pattern *pattern,
                        const tw_search_descent *descent, int32_t first, int32_t end) {
    const tw_search_sink *sink = &meeting->job->sink;
    TW_SIMD_NAME(tw_search_descend)
    (descent, TW_EDIT_INFIX, pattern->m, first, end, meeting->carries, meeting->row);
    tw_i32v scores = splat(pattern->m);
    for (int32_t word = first; word < end; word++) {
        const tw_i32v before = scores;
        for (uint64_t flags =
                 screen(meeting->row[word], &scores, splat(tw_search_bound(sink, pattern)));
             flags;) {
            tw_search_walk walk;
            const int lane = next_lane(meeting, &flags, word, before, &walk);
            const int32_t column = 32 * word - meeting->table.leads[lane];
            while (column >= 0 && tw_search_walk_on(&walk, tw_search_bound(sink, pattern))) {
                const tw_search_piece *piece = &meeting->job->pieces[meeting->group->first + lane];
                tw_search_report(sink, &meeting->tray, pattern, piece->target,
                                 piece->column + column + walk.column, walk.score);
            }
        }
    }
}

static void find_live_words(tw_search_meeting *meeting, const tw_search_descent *descent,
                            int32_t rows, int32_t bound) {
    TW_SIMD_NAME(tw_search_descend)
    (descent, TW_EDIT_INFIX, rows, 0, meeting->table.words, meeting->carries, meeting->row);
    tw_i32v scores = splat(rows);
    for (int32_t word = 0; word < meeting->table.words; word++) {
        const tw_i32v before = scores;
        bool live = false;
        for (uint64_t flags = screen(meeting->row[word], &scores, splat(bound)); flags && !live;) {
            tw_search_walk walk;
            next_lane(meeting, &flags, word, before, &walk);
            live = tw_search_walk_on(&walk, bound);
        }
        meeting->live[word] = live;
    }
}

static void list_ends(tw_search_meeting *meeting, const tw_search_pattern *pattern,
                      const tw_search_descent *descent) {
    const tw_search_job *job = meeting->job;
    const int32_t m = pattern->m;
    const int32_t words = meeting->table.words;
    const int32_t bound = group_bound(meeting, pattern);
    if (bound < 0)
        return;
    for (int32_t lane = 0; m <= bound && lane < meeting->group->lanes; lane++) {
        const tw_search_piece *piece = &job->pieces[meeting->group->first + lane];
        if (piece->column == 0)
            tw_search_report(&job->sink, &meeting->tray, pattern, piece->target, 0, m);
    }
    const int32_t rows = tw_search_infix_depth(job->steps_per_edit, bound);
    if (rows + TW_MAX(TW_SEARCH_WORTHWHILE_ROWS, m / 4) > m) {
        report_ends(meeting, pattern, descent, 0, words);
        return;
    }
    find_live_words(meeting, descent, rows, bound);
    const int32_t back = TW_CEIL_DIV(rows + bound, 32);
    const int32_t ahead = TW_CEIL_DIV(m - rows + bound, 32) + 1;
    for (int32_t word = 0; word < words; word++) {
        if (!meeting->live[word])
            continue;
        const int32_t first = word;
        for (int32_t next = word + 1; next < words && next - back < word + ahead; next++)
            word = meeting->live[next] ? next : word;
        report_ends(meeting, pattern, descent, TW_MAX(first - back, 0),
                    TW_MIN(word + ahead, words));
    }
}

void TW_SIMD_NAME(tw_search_meet_open)(tw_search_meeting *meeting,
                                       const tw_search_pattern *const *patterns, int count) {
    const tw_search_sink *sink = &meeting->job->sink;
    for (int p = 0; p < count && !tw_search_overflows(&sink->hits); p++) {
        const tw_search_descent descent = tw_search_descent_of(meeting, patterns[p]);
        (tw_search_lists_ends(sink) ? list_ends : report_lowest)(meeting, patterns[p], &descent);
    }
}
