/* The GPU's variants, and what they cost. A wave takes the longer of two times: the latency of its
 * longest piece, whose rows come one after another, and the time to issue the work of all. */
#include "viterbi/gpu/forward.h"
#include "viterbi/variants.h"

/* The cycles of a row, for a piece that has the GPU to itself, and of one multiprocessor's time. */
typedef struct {
    double alone, busy;
} row_cycles;

/* The issue slots of a warp's update: one DPX instruction, or an addition and three to compare. */
static double update_cycles(const tw_decoding *decoding) {
    return decoding->machine->gpu.issue_cycles *
           (decoding->narrow ? 1 : TW_FIT(2.65) * decoding->machine->gpu.double_cost);
}

static row_cycles thread_row(const tw_decoding *decoding) {
    const tw_scores *scores = &decoding->job->scores;
    const double states = tw_kernel_states(scores->states, 2);
    const double emission = tw_observes_symbols(scores->kind) ? 0
                            : scores->kind == TW_OBSERVED_LIKELIHOODS
                                ? TW_FIT(241.0)
                                : TW_FIT(80.3) + TW_FIT(52.4) * scores->features;
    const double issued = TW_FIT(63.5) + states * (TW_FIT(9.29) + TW_FIT(3.58) * states + emission);
    return (row_cycles){TW_FIT(342.0) + TW_FIT(2.57) * issued,
                        TW_FIT(1.37) * issued / TW_WARP / decoding->machine->gpu.schedulers +
                            TW_FIT(1.27)};
}

static row_cycles block_row(const tw_decoding *decoding) {
    const tw_block_shape *shape = tw_block_shape_of(decoding);
    const int states = shape->states;
    const double threads = shape->threads;
    const double issued =
        states * states / threads * update_cycles(decoding) * TW_FIT(1.5) + TW_FIT(65.3);
    const double busy = issued * threads / TW_WARP / decoding->machine->gpu.schedulers;
    return (row_cycles){TW_FIT(970.0) + TW_FIT(1.1) * TW_MAX(issued, busy), TW_FIT(1.54) * busy};
}

static row_cycles sparse_row(const tw_decoding *decoding) {
    const tw_viterbi_job *job = decoding->job;
    const int slices = TW_CEIL_DIV(job->scores.states, TW_WARP);
    const double lines = job->slice_lines;
    /* A line that is not in the L1 cache comes at so many bytes a cycle. */
    const double line_bytes = TW_WARP * (decoding->narrow ? 6 : 10);
    const double line = lines * line_bytes < 1.5e5 ? TW_FIT(4.65) : line_bytes / TW_FIT(27.6);
    const double busy = lines * line + slices * TW_FIT(56.4);
    return (row_cycles){
        TW_FIT(1610.0) + tw_overlapped(busy, job->most_ways * (TW_FIT(8.12) * line + TW_FIT(4.47))),
        busy};
}

static row_cycles grid_row(const tw_decoding *decoding) {
    const tw_gpu_model *gpu = &decoding->machine->gpu;
    const tw_grid_shape shape = tw_grid_shape_of(decoding);
    const double off_chip =
        (double)(shape.targets - shape.on_chip) * shape.blocks * tw_row_bytes(decoding);
    const double cached =
        off_chip < 0.85 * gpu->cache_bytes ? 2 : 1; /* the L2 cache is twice as fast */
    const double fetching = off_chip / (cached * gpu->memory_bytes_per_second) * gpu->hertz;
    const double issuing = shape.targets * tw_grid_runs(tw_pitch(decoding)) *
                           (decoding->narrow ? TW_FIT(1.84) : TW_FIT(23.6));
    const double cycles =
        TW_FIT(2.02) * gpu->memory_cycles + TW_FIT(13.5) * shape.blocks + TW_MAX(issuing, fetching);
    return shape.blocks ? (row_cycles){cycles, cycles * gpu->multiprocessors}
                        : (row_cycles){INFINITY, 0};
}

/* Planning the product itself would take too long. Its tiles have 16 rows or more. */
static row_cycles product_row(const tw_decoding *decoding, double pieces) {
    const tw_gpu_model *gpu = &decoding->machine->gpu;
    const double pitch = tw_pitch(decoding);
    const bool tiled = decoding->engine->kind == TW_PRODUCT_KIND;
    const double sums = (pieces + (tiled ? TW_FIT(4.02) : 0)) * pitch *
                        (pitch + (tiled ? TW_FIT(52.5) : TW_FIT(8.95))) / TW_WARP;
    const double each =
        tiled ? update_cycles(decoding) * (1.08 + TW_FIT(110.0) / (pieces + 40)) / gpu->schedulers
        : decoding->narrow ? TW_FIT(1.2)
                           : TW_FIT(2.7);
    const double alone = (tiled ? TW_FIT(4.63) : pitch / TW_FIT(5.61)) * gpu->memory_cycles;
    const double moving = (TW_FIT(6.91) * pieces + TW_FIT(1.16) * pitch) * tw_row_bytes(decoding) /
                          gpu->memory_bytes_per_second;
    const double arithmetic = sums * each / gpu->multiprocessors;
    const double gaps = alone + (moving + TW_FIT(1.87) * gpu->queue_seconds) * gpu->hertz;
    /* Two strands hide most of each other's gaps. */
    const bool halved = tiled && pieces > 16 && arithmetic > 3 * gpu->queue_seconds * gpu->hertz;
    const double working = halved ? 0.85 * arithmetic + 0.5 * gaps : arithmetic + gaps;
    return (row_cycles){tw_overlapped(working, TW_FIT(1.11) * gpu->queue_seconds * gpu->hertz), 0};
}

static row_cycles forward_row(const tw_decoding *decoding, tw_load wave) {
    switch (decoding->engine->kind) {
    case TW_THREAD_KIND:
        return thread_row(decoding);
    case TW_BLOCK_KIND:
        return block_row(decoding);
    case TW_SPARSE_KIND:
        return sparse_row(decoding);
    case TW_GRID_KIND:
        return grid_row(decoding);
    default:
        return product_row(decoding, wave.rows / wave.longest);
    }
}

/* Filling and tracing. Each goes over the trellis once. */
static row_cycles other_rows(const tw_decoding *decoding) {
    if (decoding->engine->kind == TW_THREAD_KIND)
        return (row_cycles){0, 0};
    const tw_gpu_model *gpu = &decoding->machine->gpu;
    const tw_scores *scores = &decoding->job->scores;
    const double bytes = 2.0 * tw_row_bytes(decoding) + (double)tw_step_bytes(scores);
    const double emission = scores->kind == TW_OBSERVED_LIKELIHOODS
                                ? TW_FIT(60.0)
                                : TW_FIT(15.0) + TW_FIT(6.0) * scores->features;
    const double moving = bytes / gpu->memory_bytes_per_second * gpu->hertz * gpu->multiprocessors;
    return (row_cycles){(scores->states > 128       ? TW_FIT(0.22)
                         : scores->states > TW_WARP ? TW_FIT(0.489)
                                                    : TW_FIT(0.181)) *
                            gpu->memory_cycles,
                        TW_FIT(22.2) + TW_MAX(moving, scores->states * emission / TW_WARP / 2)};
}

static double cycles_of(const tw_gpu_model *gpu, tw_load wave, row_cycles row) {
    return tw_half_overlapped(wave.longest * row.alone,
                              wave.rows * row.busy / gpu->multiprocessors);
}

static tw_cost cost(const tw_decoding *decoding, tw_load load) {
    const int kind = decoding->engine->kind;
    const int states = decoding->job->scores.states;
    if ((kind == TW_THREAD_KIND && states > TW_FEW_STATES) ||
        (kind == TW_BLOCK_KIND && !tw_block_shape_of(decoding)))
        return TW_UNSUITED;
    const tw_gpu_model *gpu = &decoding->machine->gpu;
    const double budget = tw_wave_budget(decoding);
    if (tw_wave_bytes(decoding, 1, load.longest) > budget)
        return (tw_cost){INFINITY, "memory", 0};
    const double waves =
        fmin(ceil(tw_wave_bytes(decoding, load.pieces, load.rows) / budget), load.pieces);
    const tw_load wave = {load.pieces / waves, TW_MAX(load.rows / waves, load.longest),
                          load.longest};
    const row_cycles forward = forward_row(decoding, wave);
    const double cycles =
        cycles_of(gpu, wave, forward) + cycles_of(gpu, wave, other_rows(decoding));
    const double vectors = decoding->job->longest > (int64_t)load.longest ? 16.0 * states : 0;
    const double parcel = TW_FIT(2.63) * wave.pieces * (sizeof(tw_piece) + vectors);
    const double launching =
        tw_copy_cost(gpu, parcel, 3).seconds +
        (kind == TW_THREAD_KIND ? TW_FIT(2.46) : TW_FIT(7.62)) * gpu->queue_seconds;
    const bool waits =
        wave.longest * forward.alone * gpu->multiprocessors > wave.rows * forward.busy;
    const char *bound = launching > cycles / gpu->hertz     ? "launch"
                        : waits && !tw_multiplies(decoding) ? "latency"
                                                            : "issue rate";
    return (tw_cost){waves * (cycles / gpu->hertz + launching), bound, 0};
}

static double opening_seconds(const tw_decoding *decoding) {
    const tw_gpu_model *gpu = &decoding->machine->gpu;
    return (decoding->engine->kind == TW_SPARSE_KIND   ? TW_FIT(1.26)
            : decoding->engine->kind == TW_THREAD_KIND ? TW_FIT(0.38)
                                                       : TW_FIT(0.245)) *
               gpu->launch_seconds +
           TW_FIT(5.38) * tw_pitch(decoding) * tw_row_bytes(decoding) /
               gpu->memory_bytes_per_second;
}

#define VARIANT(name, kind, roomier)                                                               \
    static const tw_engine name = {                                                                \
        kind,         (kind) != TW_THREAD_KIND, cost,   opening_seconds, tw_open_waves,            \
        tw_run_waves, tw_close_waves,           roomier};                                          \
    TW_VARIANT_OF_ENGINE(name, name)

VARIANT(thread, TW_THREAD_KIND, NULL)
VARIANT(sparse, TW_SPARSE_KIND, NULL)
VARIANT(block, TW_BLOCK_KIND, &sparse)
VARIANT(grid, TW_GRID_KIND, NULL)
VARIANT(product, TW_PRODUCT_KIND, NULL)
VARIANT(global, TW_GLOBAL_KIND, NULL)
