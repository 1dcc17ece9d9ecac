/* Hirschberg's method, a level at a time. A task is cut at its middle row, which edit distance
 * reaches from both ends in the band of the known distance. The halves know their distances in
 * turn. Those with few edits are leaves. */
#include "align/leaf.h"
#include "align/variants.h"
#include "cuda/gpu.h"

extern const tw_gpu_image tw_image_align_kernels;

enum { BLOCK = 128 };

typedef struct {
    const tw_edit_corpus *corpus;
    tw_workshop *workshop;
    int threads;     /* 0 on the GPU */
    uint32_t *edits; /* on the device */
} aligner;

static void trace_some(const void *shared, void *fronts, int64_t first, int64_t end) {
    const tw_align_tracing *tracing = shared;
    const tw_edit_job job = tracing->job;
    for (int64_t i = first; i < end; i++) {
        const tw_align_task task = tracing->tasks[i];
        tw_align_leaf(&job, &task, fronts, 1, tracing->edits);
    }
}

static tw_status trace(const aligner *state, const tw_align_task *leaves, int64_t count) {
    tw_context *context = state->workshop->context;
    int32_t most = 0;
    for (int64_t i = 0; i < count; i++)
        most = TW_MAX(most, tw_align_is_thin(&leaves[i]) ? 0 : leaves[i].distance);
    const size_t front_bytes = (size_t)tw_align_front_room(most) * sizeof(int32_t);
    tw_align_tracing tracing = {state->corpus->job, leaves, count, NULL, state->edits};
    if (state->threads)
        return tw_parallel_for(context, &(tw_loop){count, 64, (int)TW_MIN(state->threads, count),
                                                   front_bytes, trace_some, &tracing});
    TW_TRY(tw_bring(state->workshop, (size_t)count * sizeof *leaves, &tracing.tasks));
    const int64_t fitting = (int64_t)(tw_gpu_room(context) / 8 * 7 / (BLOCK * front_bytes));
    const int64_t filling = 2 * tw_gpu_describe(context)->multiprocessors;
    const int64_t blocks = TW_CLAMP(TW_MIN(fitting, filling), 1, TW_CEIL_DIV(count, BLOCK));
    TW_TRY(tw_take(state->workshop, (size_t)blocks * BLOCK * front_bytes, &tracing.fronts));
    return tw_gpu_launch(context,
                         &(tw_gpu_kernel){&tw_image_align_kernels, "trace_leaves", BLOCK, 0},
                         blocks, &tracing);
}

/* Returns the margins that the tops have, and the bottoms too. */
static int64_t list_halves(const tw_align_task *tasks, int64_t count, tw_edit_span *tops,
                           tw_edit_span *bottoms) {
    int64_t margins = 0;
    for (int64_t i = 0; i < count; i++) {
        const tw_align_task *task = &tasks[i];
        const int32_t middle = task->m / 2;
        const tw_edit_band band =
            tw_edit_band_for(TW_EDIT_GLOBAL, task->m, task->n, task->distance);
        const int32_t first = TW_MAX(middle + band.low, 0);
        const int32_t last = TW_MIN(middle + band.high, task->n);
        tops[i] = (tw_edit_span){task->query, task->target,     middle,
                                 last,        task->distance,   task->n - task->m,
                                 first,       last - first + 1, margins};
        bottoms[i] = tops[i];
        bottoms[i].query += middle;
        bottoms[i].target += first;
        bottoms[i].m = task->m - middle;
        bottoms[i].n = task->n - first;
        bottoms[i].first_column = task->n - last;
        margins += tops[i].columns;
    }
    return margins;
}

static tw_status find_cuts(const aligner *state, tw_align_cutting *cutting) {
    const size_t count = (size_t)cutting->count;
    TW_TRY(tw_take(state->workshop, count * sizeof *cutting->cuts, &cutting->cuts));
    if (state->threads) {
        for (size_t i = 0; i < count; i++) {
            const tw_edit_span *top = &cutting->tops[i];
            int32_t place = top->columns - 1;
            while (place > 0 && !tw_align_crosses(top, cutting->forward, cutting->backward, place))
                place--;
            cutting->cuts[i] = tw_align_cut_at(top, cutting->forward, place);
        }
        return TW_OK;
    }
    TW_TRY(tw_bring(state->workshop, count * sizeof *cutting->tops, &cutting->tops));
    TW_TRY(tw_gpu_launch(state->workshop->context,
                         &(tw_gpu_kernel){&tw_image_align_kernels, "find_cuts", BLOCK, 0},
                         TW_CEIL_DIV(cutting->count, BLOCK / TW_WARP), cutting));
    return tw_bring_home(state->workshop, count * sizeof *cutting->cuts, &cutting->cuts);
}

/* Replaces `count` tasks with twice as many halves. */
static tw_status halve(const aligner *state, tw_align_task *tasks, int64_t count, double share) {
    tw_edit_span *spans;
    TW_TRY(tw_take_host(state->workshop, 2 * (size_t)count * sizeof *spans, &spans));
    const int64_t margins = list_halves(tasks, count, spans, spans + count);
    tw_edit_job passes[2];
    for (int end = 0; end < 2; end++) {
        tw_edit_job *pass = &passes[end];
        *pass = state->corpus->job;
        pass->mode = TW_EDIT_GLOBAL;
        pass->spans = spans + end * count;
        pass->count = count;
        pass->backward = end;
        pass->share = (float)share / 2;
        TW_TRY(tw_take_zeros(state->workshop, (size_t)margins * sizeof *pass->margins,
                             &pass->margins));
        TW_TRY(tw_edit_run_spans(state->corpus, pass));
    }
    tw_align_cutting cutting = {spans, passes[0].margins, passes[1].margins, NULL, count};
    TW_TRY(find_cuts(state, &cutting));
    for (int64_t i = count - 1; i >= 0; i--) {
        const tw_align_task task = tasks[i];
        const tw_align_cut cut = cutting.cuts[i];
        const int32_t middle = task.m / 2;
        tasks[2 * i] = (tw_align_task){task.query,   task.target, middle,         cut.column,
                                       cut.distance, task.row,    task.first_edit};
        tasks[2 * i + 1] = (tw_align_task){
            task.query + middle,           task.target + cut.column,     task.m - middle,
            task.n - cut.column,           task.distance - cut.distance, task.row + middle,
            task.first_edit + cut.distance};
    }
    return TW_OK;
}

/* The fronts of one block of traces must leave room for the rest. */
static int fitting_leaf(tw_context *context, int leaf) {
    const uint64_t room = tw_gpu_room(context) / 3;
    while (leaf > 4 && BLOCK * sizeof(int32_t) * (size_t)tw_align_front_room(leaf) > room)
        leaf /= 2;
    return leaf;
}

tw_status tw_align_run_halves(tw_context *context, const void *untyped, const tw_plan *plan) {
    const tw_align_problem *problem = untyped;
    tw_workshop *workshop = problem->corpus->workshop;
    aligner state = {problem->corpus, workshop, plan->cost.threads, problem->edits};
    const int leaf =
        state.threads ? plan->setting.values[0] : fitting_leaf(context, plan->setting.values[0]);
    const size_t edit_bytes = (size_t)problem->edit_count * sizeof *state.edits;
    const tw_workshop_mark start = tw_mark_workshop(workshop);
    if (!state.threads)
        TW_TRY(tw_take(workshop, edit_bytes, &state.edits));
    /* Leaves wait until there are as many as a level can have, so that they fill the device. */
    const int64_t room = TW_MAX(problem->count, 2 * (problem->edit_count / (leaf + 1)));
    tw_align_task *tasks;
    TW_TRY(tw_take_host(workshop, 3 * (size_t)room * sizeof *tasks, &tasks));
    tw_align_task *leaves = tasks + room;
    int64_t leaf_count = 0;

    const tw_align_task *level = problem->tasks;
    double span = tw_progress_reclaim_span(&context->progress);
    for (int64_t count = problem->count; count; level = tasks) {
        int64_t wide = 0;
        for (int64_t i = 0; i < count; i++) {
            if (level[i].distance > leaf && !tw_align_is_thin(&level[i]))
                tasks[wide++] = level[i];
            else if (level[i].distance)
                leaves[leaf_count++] = level[i];
        }
        const tw_workshop_mark mark = tw_mark_workshop(workshop);
        span /= wide ? 2 : 1;
        if (leaf_count > (wide ? room : 0)) {
            tw_progress_next_span(&context->progress, wide ? 0 : span);
            TW_TRY(tw_unless_cancelled(context, trace(&state, leaves, leaf_count)));
            leaf_count = 0;
        }
        if (wide)
            TW_TRY(halve(&state, tasks, wide, span));
        tw_release_since(workshop, mark);
        count = 2 * wide;
    }
    if (!state.threads)
        TW_TRY(tw_fetch(workshop, problem->edits, state.edits, edit_bytes));
    tw_release_since(workshop, start);
    return TW_OK;
}
