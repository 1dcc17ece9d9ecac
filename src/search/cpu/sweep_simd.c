/* The CPU's sweep. A lane owns a piece of the targets, and targets of up to 8 or 16 symbols get
 * lanes of that many bits. A thread builds the table of one vector of pieces, and takes a chunk of
 * patterns down it. For `top` and `best`, the lengths nearest to a pattern's go first and lower its
 * bound. */
#include "search/cpu/meeting.h"
#include "search/variants.h"

enum {
    NEAR = 1,            /* the difference of lengths that goes first */
    MOST_STEPS = 1 << 21 /* of a word, in one item of a thread */
};

typedef struct {
    const tw_search_problem *problem;
    tw_search_group *groups;
    int64_t group_count, chunk, chunks;
    int rounds;
    size_t words, table_rows;
} sweep;

static tw_search_group group_at(const tw_search_job *job, int64_t first, int32_t bits) {
    const tw_search_piece *pieces = job->pieces + first;
    const int32_t room = TW_LANES * 32 / bits;
    tw_search_group group = {
        .first = first, .lanes = (int32_t)TW_MIN(room, job->piece_count - first), .bits = bits};
    group.outline = tw_search_outline_of(job, first, group.lanes);
    group.consecutive = group.lanes == room;
    group.first_target = pieces->target;
    for (int32_t lane = 0; lane < group.lanes; lane++) {
        group.first_target = TW_MIN(group.first_target, pieces[lane].target);
        group.last_target = TW_MAX(group.last_target, pieces[lane].target);
        group.consecutive &= pieces[lane].target == pieces->target + lane;
    }
    return group;
}

static int64_t list_groups(const tw_search_job *job, tw_search_group *groups) {
    int64_t count = 0;
    for (int64_t first = 0; first < job->piece_count; first += groups[count++].lanes) {
        int32_t bits = job->sink.mode == TW_EDIT_GLOBAL ? 8 : 32;
        do
            groups[count] = group_at(job, first, bits);
        while (groups[count].outline.longest > bits && (bits *= 2) <= 32);
    }
    return count;
}

static void meet(const sweep *all, tw_search_meeting *meeting, int64_t item) {
    const tw_search_problem *problem = all->problem;
    const tw_search_sink *sink = &problem->job->sink;
    const tw_search_group *group = meeting->group = &all->groups[item % all->group_count];
    const int64_t first = item / all->group_count % all->chunks * all->chunk;
    const bool far = item / all->group_count >= all->chunks;
    const tw_search_pattern *patterns = problem->patterns + first;
    const int size = (int)TW_MIN(all->chunk, problem->count - first);
    tw_search_call_up call = {.outline = {.some = ~0U, .longest = TW_MAX_LENGTH},
                              .least_gap = far ? NEAR + 1 : 0,
                              .most_gap = all->rounds == 2 && !far ? NEAR : problem->max_bound,
                              .end_query = INT32_MAX,
                              .first_target = group->first_target};
    if (tw_search_has_outlines(problem->job))
        call.outline = group->outline;
    if (sink->meets == TW_MEETS_LATER)
        call.end_query = (int32_t)(group->last_target - sink->first_own);
    if (tw_search_nearest_length(problem->job, patterns->m) - call.outline.longest >
            call.most_gap ||
        call.outline.shortest - tw_search_nearest_length(problem->job, patterns[size - 1].m) >
            call.most_gap)
        return;
    if (meeting->roster.patterns != patterns)
        tw_search_enrol(&meeting->roster, problem->job, patterns, size);
    const tw_search_pattern *chosen[TW_SEARCH_MOST_CHUNK];
    const int count = tw_search_choose(&meeting->roster, sink, call, chosen);
    if (!count)
        return;
    TW_SIMD_NAME(tw_search_build_table)(problem, group, &meeting->table);
    (sink->mode == TW_EDIT_GLOBAL ? TW_SIMD_NAME(tw_search_meet_whole)
                                  : TW_SIMD_NAME(tw_search_meet_open))(meeting, chosen, count);
}

/* Gives a meeting its arrays, which follow it in a thread's scratch, and returns the bytes of all.
 */
static size_t lay_out(const sweep *all, tw_search_meeting *meeting) {
    const size_t symbols = (size_t)TW_MAX(all->problem->job->symbol_count, 256);
    const size_t sizes[] = {sizeof *meeting,
                            all->table_rows * all->words * sizeof(tw_u32v),
                            all->words * sizeof *meeting->row,
                            (size_t)all->problem->max_rows * sizeof *meeting->carries,
                            symbols * sizeof(uint32_t),
                            all->table_rows * sizeof(uint32_t),
                            all->words * sizeof(bool)};
    size_t ends[TW_COUNT(sizes)];
    size_t total = 0;
    for (int i = 0; i < TW_COUNT(sizes); i++)
        ends[i] = total += TW_CEIL_DIV(sizes[i], TW_CACHE_LINE) * TW_CACHE_LINE;
    if (meeting) {
        char *scratch = (char *)meeting;
        meeting->job = all->problem->job;
        meeting->table.rows = (void *)(scratch + ends[0]);
        meeting->row = (void *)(scratch + ends[1]);
        meeting->carries = (void *)(scratch + ends[2]);
        meeting->table.own_starts = (void *)(scratch + ends[3]);
        meeting->table.present = (void *)(scratch + ends[4]);
        meeting->live = (void *)(scratch + ends[5]);
    }
    return total;
}

static void run_items(const void *shared, void *scratch, int64_t first, int64_t end) {
    const sweep *all = shared;
    const tw_search_list *hits = &all->problem->job->sink.hits;
    tw_search_meeting *meeting = scratch;
    lay_out(all, meeting);
    for (int64_t item = first; item < end && !tw_search_overflows(hits); item++)
        meet(all, meeting, item);
    tw_search_flush(hits, &meeting->tray);
}

tw_status TW_SIMD_NAME(tw_search_run_sweep)(tw_context *context, const void *untyped,
                                            const tw_plan *plan) {
    const tw_search_problem *problem = untyped;
    const tw_search_job *job = problem->job;
    tw_workshop *workshop = job->corpus.workshop;
    const tw_workshop_mark mark = tw_mark_workshop(workshop);
    sweep all = {.problem = problem, .words = (size_t)tw_search_words(problem, job->longest_piece)};
    all.table_rows = (size_t)tw_search_table_rows(job, (int64_t)all.words, TW_LANES);
    TW_TRY(tw_take_host(workshop,
                        (size_t)TW_CEIL_DIV(job->piece_count, TW_LANES) * sizeof *all.groups,
                        &all.groups));
    all.group_count = list_groups(job, all.groups);
    /* Every thread gets several items, and none so long that a cancellation would wait for it. */
    const double items = 8.0 * (plan->cost.threads - 1) + 1;
    const double fitting = fmin((double)problem->count * (double)all.group_count / items,
                                MOST_STEPS / ((problem->max_rows + 1.0) * (double)all.words));
    all.chunk = (int64_t)TW_CLAMP(fitting, 1, tw_search_most_chunk(job));
    all.chunks = TW_CEIL_DIV(problem->count, all.chunk);
    all.rounds = job->sink.mode == TW_EDIT_GLOBAL && tw_search_is_ranked(&job->sink) ? 2 : 1;
    tw_loop loop =
        tw_planned_loop(plan, all.rounds * all.chunks * all.group_count, run_items, &all);
    loop.scratch_bytes = lay_out(&all, NULL);
    TW_TRY(tw_parallel_for(context, &loop));
    tw_release_since(workshop, mark);
    return TW_OK;
}
