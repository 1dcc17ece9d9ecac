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
    const double sources = decoding->job->allowed / states + 2 * (stripe + width);
    return ceil(states / stripe) * TW_STRIPE_VECTORS * ceil(fmin(sources, states) / width) * width;
}

/* For the emission of one state. */
static double emission_cycles(const tw_decoding *decoding) {
    const tw_scores *scores = &decoding->job->scores;
    const double doubles = tw_isa_lanes(decoding->isa) / 2.0;
    return scores->kind == TW_OBSERVED_LIKELIHOODS ? 25 / doubles
                                                   : 0.5 + scores->features * 3 / doubles;
}

/* To read a byte of so many, over and over: those that miss the L2 cache come from far away. */
static double cycles_per_byte(const tw_cpu_model *cpu, double bytes) {
    const double missing = TW_CLAMP(bytes / 1.2e6 - 1, 0, 1);
    return bytes < 4e4 ? 0 : fmax(1 / 40.0, missing * cpu->hertz / cpu->bytes_per_second);
}

/* For a row of as many pieces as a kernel takes, with `team` threads. */
static double row_cycles(const tw_decoding *decoding, double team) {
    const tw_cpu_model *cpu = &decoding->machine->cpu;
    const double states = decoding->job->scores.states;
    const double width = width_of(decoding);
    /* Sums and maxima have two of a core's ports. */
    const double issue =
        (decoding->isa == TW_ISA_PORTABLE ? 1.5 : 1) / fmin(cpu->issue_rate[decoding->isa], 2);
    if (decoding->engine->kind == TW_LANES_KIND)
        return (4 * states + 10) * states * issue +
               width * (5 + states * (1 + emission_cycles(decoding)));
    const double vectors = tile_vectors(decoding);
    const double bytes = 4.0 * tw_isa_lanes(decoding->isa);
    const double stripe = TW_STRIPE_VECTORS * width;
    const bool prunes = decoding->engine->kind != TW_ROWS_KIND;
    /* Pruning tests every tile. The more states, the fewer of them are hopeful. */
    const double taken = vectors * (prunes ? fmin(0.15 + 30 / states, 1) : 1);
    const double ways =
        taken * fmax(2 * issue, bytes * cycles_per_byte(cpu, taken * bytes / team)) +
        (prunes ? 130 * ceil(states / stripe) + 5 * vectors / stripe : 0);
    const double sharing = team > 1 ? 4000 + 2 * states : 0;
    return 110 + states * (emission_cycles(decoding) + 12 / width) + ways / team + sharing;
}

static tw_cost cost(const tw_decoding *decoding, tw_load load) {
    const tw_cpu_kernels *kernels = kernels_of(decoding);
    const int states = decoding->job->scores.states;
    const double bytes = (double)kernels->trellis_bytes(states, (int64_t)load.longest);
    tw_cpu_model cpu = decoding->machine->cpu;
    if (bytes > decoding->budget ||
        (decoding->engine->kind == TW_LANES_KIND && states > TW_FEW_STATES))
        return (tw_cost){INFINITY, "memory", 0};
    /* A trellis is new to its thread. Then it goes through the caches for each piece, and so do the
     * observations, which are read again to score the path. */
    const double rows = fmax(load.rows / kernels->pieces, load.longest);
    const double in_use =
        bytes + kernels->pieces * load.longest * (double)tw_step_bytes(&decoding->job->scores);
    const double traffic = rows / load.longest * in_use * cycles_per_byte(&cpu, in_use);
    const double fixed = (traffic + load.pieces * (60 + 10.0 * states)) / cpu.hertz;
    const double first_touch = 3 * bytes / cpu.bytes_per_second;
    if (decoding->engine->kind == TW_TEAM_KIND) {
        const double team =
            fmin(cpu.threads, ceil(states / width_of(decoding) / TW_STRIPE_VECTORS));
        const double seconds = rows * row_cycles(decoding, team) / cpu.hertz + fixed + first_touch;
        return (tw_cost){seconds + cpu.thread_seconds * team, "issue rate", (int)team};
    }
    cpu.threads = (int)fmin(cpu.threads, decoding->budget / bytes);
    tw_cost shared = tw_share_among_threads(
        &cpu, rows * row_cycles(decoding, 1) / cpu.hertz + fixed, rows / load.longest);
    shared.seconds += first_touch;
    return shared;
}

static double opening_seconds(const tw_decoding *decoding) {
    const tw_cpu_model *cpu = &decoding->machine->cpu;
    const double states = decoding->job->scores.states;
    if (decoding->engine->kind == TW_LANES_KIND)
        return (3000 + 20 * states * states) / cpu->hertz;
    const double cycles = 3000 + states * states + tile_vectors(decoding) * width_of(decoding) * 12;
    return tw_share_among_threads(cpu, cycles / cpu->hertz, states / 32).seconds;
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
    static const tw_engine name = {                                                                \
        kind,        (kind) != TW_LANES_KIND, cost, opening_seconds, open_engine, run_engine,      \
        close_engine};                                                                             \
    TW_VARIANT_OF_ENGINE(name, name)

VARIANT(lanes, TW_LANES_KIND)
VARIANT(rows, TW_ROWS_KIND)
VARIANT(pruned, TW_PRUNED_KIND)
VARIANT(team, TW_TEAM_KIND)
