/* The host side and the cost model of sweep_kernel.cu. */
#include "search/gpu/sweep.h"

#include <math.h>

#include "cuda/gpu.h"
#include "edit/iupac.h"
#include "search/variants.h"

extern const tw_gpu_image tw_image_search_sweep_kernel, tw_image_search_helpers;

enum { WARPS_EACH = 48, LEAST_TICKETS = 12 }; /* of a multiprocessor, and of a warp */

struct tw_search_gpu {
    tw_search_text text;
    const int64_t *target_offsets;
};

typedef struct {
    int words, layers, swaps;
    const char *whole, *open;
} shape;

#define SHAPE(words, layers, swaps)                                                                \
    {words, layers, swaps, "whole_" #words "_" #layers "_" #swaps,                                 \
     "open_" #words "_" #layers "_" #swaps},
static const shape shapes[] = {TW_SEARCH_SHAPES(SHAPE)};

/* 0 if the targets are beyond the kernels. */
static int layers_of(const tw_search_job *job) {
    const int64_t blocks = job->targets.total / TW_SEARCH_BLOCK + job->targets.count;
    if (blocks > INT32_MAX - TW_WARP || job->symbol_count > 1 << 16)
        return 0;
    return job->corpus.host.symbol_size == 1 ? 1 : 2;
}

static int code_count(const tw_search_job *job) {
    if (layers_of(job) == 2)
        return 256 + TW_CEIL_DIV(job->symbol_count, 256);
    return job->corpus.host.iupac ? 1 << TW_IUPAC_PLANES : TW_MAX(job->symbol_count, 1);
}

static int shared_bytes(const tw_search_job *job, const shape *of) {
    return TW_SEARCH_WARPS * code_count(job) * TW_SEARCH_STRIDE(of->words) * (int)sizeof(uint32_t);
}

/* The smallest that holds a problem's patterns, or NULL. */
static const shape *shape_of(const tw_search_problem *problem) {
    const tw_search_job *job = problem->job;
    for (const shape *each = shapes; each < shapes + TW_COUNT(shapes); each++)
        if (32 * each->words >= problem->max_rows && each->layers == layers_of(job) &&
            each->swaps == job->corpus.host.swaps)
            return each;
    return NULL;
}

static tw_status launch_helper(tw_context *context, const char *name, int64_t items,
                               const void *arguments) {
    const tw_gpu_kernel kernel = {&tw_image_search_helpers, name, TW_SEARCH_HELPER_BLOCK, 0};
    return items ? tw_gpu_launch(context, &kernel, TW_CEIL_DIV(items, kernel.threads), arguments)
                 : TW_OK;
}

static tw_status place_outlines(const tw_search_job *job, tw_search_text *text) {
    tw_workshop *workshop = job->corpus.workshop;
    const size_t bytes = (size_t)TW_CEIL_DIV(job->piece_count, TW_WARP) * sizeof *text->outlines;
    tw_search_outline *outlines;
    TW_TRY(tw_take_host(workshop, bytes, &outlines));
    for (int64_t first = 0; first < job->piece_count; first += TW_WARP)
        outlines[first / TW_WARP] =
            tw_search_outline_of(job, first, (int)TW_MIN(job->piece_count - first, TW_WARP));
    text->outlines = outlines;
    TW_TRY(tw_bring(workshop, bytes, &text->outlines));
    return tw_bring(workshop, (size_t)job->piece_count * sizeof *text->letters, &text->letters);
}

tw_status tw_search_prepare_gpu(tw_search_job *job) {
    tw_workshop *workshop = job->corpus.workshop;
    if (!layers_of(job))
        return TW_OK;
    const tw_search_piece *last = &job->pieces[job->piece_count - 1];
    tw_search_coding coding = {
        {.pieces = job->pieces,
         .piece_count = job->piece_count,
         .block_count = last->first_block + TW_CEIL_DIV(last->length, TW_SEARCH_BLOCK),
         .letters = job->letters,
         .layers = layers_of(job),
         .code_count = code_count(job)},
        job->corpus.job,
        job->targets.offsets};
    tw_search_text *text = &coding.text;
    for (uint32_t symbol = 0, next = 0; symbol < 256; symbol++) {
        text->code_of[symbol] = (uint8_t)(coding.job.iupac ? tw_iupac_bases(symbol) : next);
        next += job->corpus.seen.words[symbol / 32] >> symbol % 32 & 1;
    }
    if (job->letters)
        TW_TRY(place_outlines(job, text));
    TW_TRY(tw_bring(workshop, (size_t)job->piece_count * sizeof *text->pieces, &text->pieces));
    TW_TRY(tw_bring(workshop, (size_t)(job->targets.count + 1) * sizeof(int64_t),
                    &coding.target_offsets));
    TW_TRY(tw_take(workshop, (size_t)(text->block_count * text->layers) * TW_SEARCH_BLOCK,
                   &text->codes));
    TW_TRY(tw_take_host(workshop, sizeof *job->gpu, &job->gpu));
    *job->gpu = (struct tw_search_gpu){*text, coding.target_offsets};
    return launch_helper(job->context, "write_codes", text->block_count, &coding);
}

tw_status tw_search_mark_on_gpu(tw_context *context, const tw_search_sink *sink, int64_t count,
                                uint8_t *mask) {
    return launch_helper(context, "mark_results", count, &(tw_search_marking){*sink, count, mask});
}

/* Gives a copy of the job's sink the same arrays in GPU memory. */
static tw_status place_sink(const tw_search_job *job, tw_search_sink *sink) {
    tw_workshop *workshop = job->corpus.workshop;
    const size_t queries = (size_t)job->block_queries;
    sink->target_offsets = job->gpu->target_offsets;
    TW_TRY(tw_bring(workshop, queries * sizeof *sink->bounds, &sink->bounds));
    if (sink->matrix)
        return TW_OK;
    if (sink->leaders)
        TW_TRY(tw_take_zeros(workshop, tw_search_leader_bytes(job), &sink->leaders));
    TW_TRY(tw_take(workshop, sink->hits.capacity * sizeof(uint64_t), &sink->hits.keys));
    return tw_take_zeros(workshop, sizeof *sink->hits.count, &sink->hits.count);
}

/* Settles the hits where they are, so that only results cross the bus. */
static tw_status collect(tw_search_job *job, tw_search_sink *sink) {
    tw_workshop *workshop = job->corpus.workshop;
    const tw_search_list *list = &job->sink.hits;
    int64_t count;
    TW_TRY(tw_fetch(workshop, &count, sink->hits.count, sizeof count));
    if (tw_search_is_ranked(sink))
        TW_TRY(tw_fetch(workshop, job->sink.bounds, sink->bounds,
                        (size_t)job->block_queries * sizeof *sink->bounds));
    job->most_listed = TW_MAX(job->most_listed, count);
    const int steps = tw_step_count(job->context);
    if (count <= (int64_t)list->capacity)
        TW_TRY(tw_search_settle(workshop, sink, &count));
    tw_forget_steps(job->context, steps);
    const unsigned long long first = *list->count;
    *list->count += (unsigned long long)count;
    if (first == 0)
        job->settled = *list->count;
    return tw_search_overflows(list) ? TW_OK
                                     : tw_fetch(workshop, list->keys + first, sink->hits.keys,
                                                (size_t)count * sizeof(uint64_t));
}

tw_status tw_search_run_cuda_sweep(tw_context *context, const void *untyped, const tw_plan *plan) {
    const tw_search_problem *problem = untyped;
    tw_search_job *job = problem->job;
    tw_workshop *workshop = job->corpus.workshop;
    if (tw_search_overflows(&job->sink.hits))
        return TW_OK;
    const shape *chosen = shape_of(problem);
    const tw_gpu_kernel kernel = {&tw_image_search_sweep_kernel,
                                  job->sink.mode == TW_EDIT_GLOBAL ? chosen->whole : chosen->open,
                                  TW_SEARCH_WARPS * TW_WARP, shared_bytes(job, chosen)};
    /* Every warp gets many tickets, and none so long that a cancellation would wait for it. */
    const double warps = (double)WARPS_EACH * tw_gpu_describe(context)->multiprocessors;
    const double tickets =
        fmin(warps * fmax(LEAST_TICKETS, plan->cost.seconds / 0.01), TW_MAX_TICKETS / 2.0);
    const int64_t groups = TW_CEIL_DIV(job->piece_count, TW_WARP);
    const double slices = fmin(ceil(tickets / (double)problem->count), (double)groups);
    tw_search_sweeping arguments = {
        job->gpu->text,           job->sink,           job->corpus.job.queries,
        job->corpus.job.iupac,    job->steps_per_edit, problem->patterns,
        (uint32_t)problem->count, (uint32_t)slices,    NULL};
    const tw_workshop_mark mark = tw_mark_workshop(workshop);
    TW_TRY(place_sink(job, &arguments.sink));
    TW_TRY(tw_bring(workshop, (size_t)problem->count * sizeof *problem->patterns,
                    &arguments.patterns));
    TW_TRY(tw_gpu_run_queue(context, &kernel, 0, arguments.pattern_count * arguments.slices,
                            &arguments, &arguments.queue));
    if (!job->matrix)
        TW_TRY(collect(job, &arguments.sink));
    tw_release_since(workshop, mark);
    return TW_OK;
}

tw_cost tw_search_predict_cuda_sweep(const tw_machine *machine, tw_isa isa, const void *untyped,
                                     const tw_setting *setting) {
    (void)isa, (void)setting;
    const tw_search_problem *problem = untyped;
    const tw_search_job *job = problem->job;
    const tw_gpu_model *gpu = &machine->gpu;
    const shape *chosen = shape_of(problem);
    if (!chosen || shared_bytes(job, chosen) > gpu->shared_bytes / 2)
        return (tw_cost){INFINITY, "", 0};
    const bool global = job->sink.mode == TW_EDIT_GLOBAL;
    const double bound = tw_search_working_bound(problem);
    double longest = tw_search_piece_length(job, machine, TW_DEVICE_CUDA);
    double pieces = (double)job->targets.count;
    double columns = (double)job->targets.total / pieces;
    if (tw_search_lists_ends(&job->sink) && columns > longest) {
        pieces *= ceil(columns / longest);
        columns = longest += problem->rows + problem->bound;
    } else if (global) {
        const double early =
            fmin(columns, TW_FIT(0.636) * tw_search_depth(job->steps_per_edit, (int32_t)bound) +
                              TW_FIT(2.97));
        const double met = ceil(pieces / TW_WARP) * tw_search_length_share(problem);
        columns = early + (columns - early) * tw_search_lasting_groups(job, met, TW_WARP) / met;
        longest = fmin(longest, problem->max_rows + problem->max_bound);
    } else {
        columns = fmin(columns, longest) + TW_SEARCH_BLOCK / 2.0;
    }
    const double step = chosen->words * ((global ? TW_FIT(7.24) : TW_FIT(5.9)) + chosen->layers +
                                         3 * chosen->swaps) +
                        (global ? TW_FIT(0.381) : TW_FIT(6.2));
    const double patterns = (double)problem->count;
    const double groups = patterns * ceil(pieces / TW_WARP);
    const double met = groups * tw_search_outline_share(problem, TW_DEVICE_CUDA);
    const double tickets =
        TW_MIN(groups, TW_MAX(patterns, (double)LEAST_TICKETS * WARPS_EACH * gpu->multiprocessors));
    const double instructions = met * (columns * step + TW_FIT(19.2)) + TW_FIT(0.994) * groups +
                                tickets * (TW_FIT(50.2) + TW_FIT(13.9) * chosen->words);
    const double all = instructions * gpu->issue_cycles / (gpu->multiprocessors * gpu->schedulers) +
                       TW_FIT(4.23) * tickets;
    const double alone =
        longest * (TW_FIT(0.947) * step * gpu->issue_cycles + TW_FIT(4.31) * gpu->latency_cycles +
                   TW_FIT(2.25) * gpu->memory_cycles / TW_SEARCH_BLOCK);
    /* Ends are settled by sorting. Until a bound has fallen, much is a hit. */
    const bool ranked = tw_search_is_ranked(&job->sink);
    const double launches =
        job->matrix ? TW_FIT(4.27) : (global ? TW_FIT(7.4) : TW_FIT(7.11)) + TW_FIT(7.97) * ranked;
    const double hits =
        ranked ? (global ? TW_FIT(131.0) : TW_FIT(813.0)) * TW_MIN(groups, TW_FIT(1380.0)) : 0;
    const double launching = launches * gpu->launch_seconds +
                             TW_FIT(7.71) * patterns / machine->cpu.hertz + hits / gpu->hertz;
    const double seconds = tw_half_overlapped(all, alone) / gpu->hertz;
    return (tw_cost){launching + seconds,
                     seconds < launching ? "launch"
                     : all > alone       ? "issue rate"
                                         : "latency",
                     0};
}
