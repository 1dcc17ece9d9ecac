/* The CPU's variants, and what they cost. Threads share out the pieces, or in a team each row. */
#include <stdlib.h>

#include "viterbi/cpu/kernels.h"
#include "viterbi/pieces/engine.h"
#include "viterbi/variants.h"

static const tw_cpu_kernels *kernels_of(const tw_decoding *decoding) {
#define KERNELS(name, isa)                                                                         \
    [isa] = {&tw_viterbi_lanes_##name, &tw_viterbi_wide_##name, &tw_viterbi_narrow_##name},
    static const tw_cpu_kernels *const kernels[TW_ISA_COUNT][3] = {TW_FOR_EACH_ISA(KERNELS)};
    return kernels[decoding->isa]
                  [decoding->engine->kind == TW_LANES_KIND ? 0 : 1 + decoding->narrow];
}

static double width_of(const tw_decoding *decoding) {
    return tw_isa_lanes(decoding->isa) / (decoding->narrow ? 1.0 : 2.0);
}

/* The vectors in all tiles, taking a sparse matrix to be banded. */
static double tile_vectors(const tw_decoding *decoding) {
    const double width = width_of(decoding);
    const double stripe = TW_STRIPE_VECTORS * width;
    const double states = decoding->job->scores.states;
    const double sources =
        decoding->job->allowed / states + TW_FIT(0.988) * stripe + TW_FIT(1.99) * width;
    return ceil(states / stripe) * TW_STRIPE_VECTORS * ceil(TW_MIN(sources, states) / width) *
           width;
}

/* For the emission of one state. */
static double emission_cycles(const tw_decoding *decoding) {
    const tw_scores *scores = &decoding->job->scores;
    const tw_isa isa = decoding->isa;
    return scores->kind == TW_OBSERVED_LIKELIHOODS
               ? tw_by_isa(isa, TW_FIT(34.1), TW_FIT(29.5), TW_FIT(5.55))
               : tw_by_isa(isa, TW_FIT(0.549), TW_FIT(0.211), TW_FIT(0.238)) +
                     scores->features * tw_by_isa(isa, TW_FIT(0.416), TW_FIT(0.155), TW_FIT(0.133));
}

/* To read a byte of so many, over and over. */
static double cycles_per_byte(const tw_cpu_model *cpu, double bytes) {
    return TW_FIT(0.025) * tw_missing(bytes, 4e4) +
           TW_FIT(0.343) * tw_byte_seconds(cpu, bytes) * cpu->hertz;
}

/* To trace a step of a path, and to score it. */
static double step_cycles(const tw_scores *scores) {
    return scores->kind == TW_OBSERVED_LIKELIHOODS ? TW_FIT(43.3)
                                                   : TW_FIT(5.19) + TW_FIT(10.3) * scores->features;
}

/* Sums and maxima have two of a core's ports. */
static double sums_a_cycle(const tw_decoding *decoding) {
    const tw_cpu_model *cpu = &decoding->machine->cpu;
    return TW_MIN(cpu->issue_rate[decoding->isa], 2 / cpu->code_pace);
}

/* For a row of `lanes` pieces side by side. */
static double lanes_cycles(const tw_decoding *decoding, double lanes) {
    const tw_isa isa = decoding->isa;
    const double states = decoding->job->scores.states;
    const double sums = (tw_by_isa(isa, TW_FIT(5.37), TW_FIT(4.52), TW_FIT(5.76)) * states +
                         tw_by_isa(isa, TW_FIT(17.1), TW_FIT(10.5), TW_FIT(6.4))) *
                        states;
    return tw_overlapped(sums / sums_a_cycle(decoding), TW_FIT(38.4)) +
           width_of(decoding) * states *
               (tw_by_isa(isa, TW_FIT(2.45), TW_FIT(3.05), TW_FIT(0.24)) +
                TW_FIT(0.455) * emission_cycles(decoding)) +
           lanes * TW_FIT(1.32) * step_cycles(&decoding->job->scores);
}

/* For a row of one piece, with `team` threads. */
static double row_cycles(const tw_decoding *decoding, double team) {
    const tw_cpu_model *cpu = &decoding->machine->cpu;
    const tw_isa isa = decoding->isa;
    const double states = decoding->job->scores.states;
    const double width = width_of(decoding);
    const double issue =
        (decoding->narrow ? tw_by_isa(isa, TW_FIT(3.61), TW_FIT(1.64), TW_FIT(2.2))
                          : tw_by_isa(isa, TW_FIT(2.19), TW_FIT(1.85), TW_FIT(1.74))) /
        sums_a_cycle(decoding);
    const double vectors = tile_vectors(decoding);
    const double bytes = tw_isa_bytes(isa);
    const double stripe = TW_STRIPE_VECTORS * width;
    const double stripes = ceil(states / stripe);
    const bool prunes = decoding->engine->kind != TW_ROWS_KIND;
    /* Pruning tests every tile. The more ways into a state, the fewer of them are hopeful. */
    const double sources = vectors / stripes / TW_STRIPE_VECTORS;
    const double hopeful = tw_by_isa(isa, TW_FIT(0.672), TW_FIT(0.574), TW_FIT(0.314)) +
                           tw_by_isa(isa, TW_FIT(26.0), TW_FIT(20.8), TW_FIT(6.51)) / sources;
    const double taken = vectors * (prunes ? hopeful / tw_overlapped(hopeful, 1) : 1);
    const double ways =
        taken * tw_overlapped(issue, bytes * cycles_per_byte(cpu, taken * bytes / team)) +
        (prunes ? tw_by_isa(isa, TW_FIT(65.5), TW_FIT(51.0), TW_FIT(99.2)) * stripes +
                      tw_by_isa(isa, TW_FIT(5.23), TW_FIT(1.06), TW_FIT(1.98)) * vectors / stripe
                : tw_by_isa(isa, TW_FIT(16.0), TW_FIT(7.14), TW_FIT(8.39)) * stripes);
    const double sharing =
        team > 1 ? (TW_FIT(0.243) + TW_FIT(1.15) * team) * cpu->thread_seconds * cpu->hertz +
                       TW_FIT(4.23) * states
                 : 0;
    return (prunes ? tw_by_isa(isa, TW_FIT(143.0), TW_FIT(179.0), TW_FIT(135.0))
                   : tw_by_isa(isa, TW_FIT(137.0), TW_FIT(158.0), TW_FIT(196.0))) +
           TW_FIT(1.42) * step_cycles(&decoding->job->scores) + states * emission_cycles(decoding) +
           (TW_FIT(0.967) * states + TW_FIT(1.55) * sources) / width +
           ways * ceil(stripes / team) / stripes + sharing;
}

static tw_cost cost(const tw_decoding *decoding, tw_load load) {
    const tw_cpu_kernels *kernels = kernels_of(decoding);
    const int states = decoding->job->scores.states;
    const int kind = decoding->engine->kind;
    if (kind == TW_LANES_KIND && states > TW_LANES_STATES)
        return TW_UNSUITED;
    const double bytes = (double)kernels->trellis_bytes(states, (int64_t)load.longest);
    if (bytes > decoding->budget)
        return (tw_cost){INFINITY, "memory", 0};
    tw_cpu_model cpu = decoding->machine->cpu;
    /* A trellis goes through the caches for each piece, and so do the observations, which are read
     * again to score the path. A large one is fresh from the system. */
    const double turns = ceil(load.pieces / kernels->pieces);
    const double rows = load.rows / load.pieces * (turns - 1) + load.longest;
    const double in_use =
        bytes + kernels->pieces * load.longest * (double)tw_step_bytes(&decoding->job->scores);
    const double traffic =
        TW_FIT(2.17) * rows / load.longest * in_use * cycles_per_byte(&cpu, in_use);
    const double fixed =
        (traffic + load.pieces * (TW_FIT(32.1) + TW_FIT(6.06) * states)) / cpu.hertz;
    const double first_touch =
        TW_FIT(601.0) / cpu.hertz +
        bytes * (TW_FIT(0.00434) + tw_missing(bytes, 6e6)) / cpu.fresh_bytes_per_second;
    if (kind == TW_TEAM_KIND) {
        const double stripes = ceil(states / width_of(decoding) / TW_STRIPE_VECTORS);
        const double team = TW_MIN(cpu.threads, stripes);
        const double seconds = rows * row_cycles(decoding, team) / cpu.hertz + fixed + first_touch;
        return (tw_cost){seconds + tw_team_seconds(&cpu, team), "issue rate", (int)team};
    }
    cpu.threads = (int)TW_MIN(cpu.threads, decoding->budget / bytes);
    const double row = kind == TW_LANES_KIND ? lanes_cycles(decoding, load.pieces / turns)
                                             : row_cycles(decoding, 1);
    const double seconds = rows * row / cpu.hertz + fixed;
    tw_cost shared =
        tw_share_work(&cpu, (tw_work){seconds, TW_FIT(1.02) * seconds, TW_FIT(0.188) * first_touch,
                                      rows / load.longest, TW_FIT(1.94)});
    shared.seconds += first_touch;
    return shared;
}

static double opening_seconds(const tw_decoding *decoding) {
    const tw_cpu_model *cpu = &decoding->machine->cpu;
    const double states = decoding->job->scores.states;
    if (decoding->engine->kind == TW_LANES_KIND)
        return (TW_FIT(1270.0) + TW_FIT(9.58) * states * states) / cpu->hertz;
    const double cycles = TW_FIT(5730.0) + TW_FIT(3.12) * states * states +
                          tile_vectors(decoding) * width_of(decoding) *
                              tw_by_isa(decoding->isa, TW_FIT(15.9), TW_FIT(7.07), TW_FIT(4.58));
    return tw_share_among_threads(cpu, cycles / cpu->hertz, floor(states / 128)).seconds;
}

static tw_status open_engine(tw_decoding *decoding) {
    const tw_cpu_kernels *kernels = kernels_of(decoding);
    const tw_scores *scores = &decoding->job->scores;
    tw_tiles *tiles = decoding->state = calloc(1, sizeof *tiles);
    const int threads =
        tw_team_size(decoding->context, TW_CLAMP(scores->states / 128, 1, decoding->threads));
    if (!tiles || (kernels->lay_out &&
                   !kernels->lay_out(scores, threads, &decoding->context->progress, tiles)))
        return TW_OUT_OF_MEMORY(decoding->context);
    return tw_unless_cancelled(decoding->context, TW_OK);
}

static void close_engine(tw_decoding *decoding) {
    tw_tiles *tiles = decoding->state;
    if (!tiles)
        return;
    free(tiles->firsts);
    free(tiles->sources);
    free(tiles->tops);
    free(tiles->rows);
    free(tiles->columns);
    free(tiles);
}

typedef struct {
    tw_cpu_work work;
    const tw_cpu_kernels *kernels;
    char *trellises;
    size_t trellis_bytes;
    atomic_size_t *claimed;
} round_of_pieces;

/* The scratch of a thread points at its trellis, which is too large to be zeroed. */
static void decode_some(const void *shared, void *scratch, int64_t first, int64_t end) {
    const round_of_pieces *r = shared;
    char **trellis = scratch;
    if (!*trellis) {
        *trellis = r->trellises + atomic_fetch_add(r->claimed, 1) * r->trellis_bytes;
        memset(*trellis, 0, TW_CACHE_LINE);
    }
    for (int64_t item = first; item < end; item++)
        r->kernels->decode(&r->work, item * r->kernels->pieces, *trellis);
}

static tw_status run_engine(const tw_decoding *decoding, tw_piece *pieces, int64_t count) {
    tw_context *context = decoding->context;
    const tw_viterbi_job *job = decoding->job;
    const tw_cpu_kernels *kernels = kernels_of(decoding);
    const int kind = decoding->engine->kind;
    const size_t bytes =
        TW_CEIL_DIV(kernels->trellis_bytes(job->scores.states, pieces->rows), TW_CACHE_LINE) *
        TW_CACHE_LINE;
    const int64_t items = TW_CEIL_DIV(count, kernels->pieces);
    const double most = fmin((double)items, fmax(decoding->budget / (double)bytes, 1));
    tw_plan plan = {.cost = cost(decoding, (tw_load){(double)count, (double)count * pieces->rows,
                                                     pieces->rows})};
    /* A scan has many more pieces than were planned for. */
    const int wanted =
        pieces->kept ? decoding->threads : TW_MAX(decoding->threads, plan.cost.threads);
    plan.cost.threads = kind == TW_TEAM_KIND ? 1 : (int)fmin(wanted, most);

    const tw_tiles *tiles = decoding->state;
    const int team = kind == TW_TEAM_KIND ? TW_MIN(decoding->threads, tiles->stripes) : 1;
    atomic_size_t claimed = 0;
    const round_of_pieces r = {{job->scores, job->paths, *tiles, kind != TW_ROWS_KIND, team,
                                &context->progress, count, pieces},
                               kernels,
                               tw_aligned_room((size_t)plan.cost.threads * bytes),
                               bytes,
                               &claimed};
    if (!r.trellises)
        return TW_OUT_OF_MEMORY(context);
    tw_loop loop = tw_planned_loop(&plan, items, decode_some, &r);
    loop.scratch_bytes = sizeof(char *);
    const tw_status status = tw_parallel_for(context, &loop);
    free(r.trellises);
    return status;
}

#define VARIANT(name, kind)                                                                        \
    static const tw_engine name = {kind,         (kind) != TW_LANES_KIND,                          \
                                   cost,         opening_seconds,                                  \
                                   open_engine,  run_engine,                                       \
                                   close_engine, NULL};                                            \
    TW_VARIANT_OF_ENGINE(name, name)

VARIANT(lanes, TW_LANES_KIND)
VARIANT(rows, TW_ROWS_KIND)
VARIANT(pruned, TW_PRUNED_KIND)
VARIANT(team, TW_TEAM_KIND)
