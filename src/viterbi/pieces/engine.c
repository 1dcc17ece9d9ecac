/* Cutting the undecided sequences into pieces, and reading the results off them. */
#include "viterbi/pieces/engine.h"

#include <stdlib.h>

#include "viterbi/pieces/round.h"
#include "viterbi/pieces/scan.h"
#include "viterbi/pieces/seams.h"

/* The rows by which a piece reaches into each neighbour. */
static int overlap_of(int steps) {
    return TW_CLAMP(steps / 8, TW_MIN(steps / 2, 32), 1024);
}

/* Half of them are for the pieces of a round, which are copies. */
static double checkpoint_bytes(const tw_viterbi_job *job, double seams) {
    return seams * 2 * (sizeof(tw_piece) + (double)job->scores.states * sizeof(double));
}

static tw_decoding decoding_of(const tw_engine *engine, const tw_machine *machine, tw_isa isa,
                               const tw_viterbi_job *job, int steps, tw_load *load) {
    const double all = (double)tw_all_steps(job);
    const double count = TW_MIN((double)job->count, all);
    const double longest = (double)job->longest;
    const double seams =
        TW_MAX(ceil(longest / steps) - 1, longest > steps ? all / steps - count : 0);
    const int overlap = 2 * overlap_of(steps);
    *load = (tw_load){count + seams, all + seams * overlap, TW_MIN(longest, steps + overlap)};
    return (tw_decoding){engine,
                         job,
                         machine,
                         isa,
                         engine->may_be_narrow && job->coarse,
                         .budget = job->budget - checkpoint_bytes(job, seams)};
}

/* How often paths have not merged within so many steps. They take longer the fewer transitions a
 * model allows, and the more evidence it wants for one. */
static double chance_apart(const tw_viterbi_job *job, double steps) {
    const double states = job->scores.states;
    const double reluctance = TW_MIN(job->reluctance, 20);
    const double telling = job->scores.kind == TW_OBSERVED_FEATURES ? TW_FIT(2.17) : 1;
    const double usual =
        (TW_FIT(5.76) + TW_FIT(0.288) * reluctance * (reluctance + TW_FIT(1.65))) / telling +
        TW_FIT(7.79) * (states * states / (job->allowed + 1) - 1);
    const double spread = 1 + steps * steps / (usual * usual);
    return 1 / (spread * spread);
}

/* The seams are mended from both sides, and each round reaches a piece further. The rounds are
 * costed as if they were alike. */
static double merging_seconds(const tw_decoding *decoding, tw_load load, double seams, int steps) {
    double rounds = 0;
    double stale = 0;
    for (int round = 0; round < 4; round++) {
        const double more = seams * chance_apart(decoding->job, overlap_of(steps) + round * steps);
        rounds += more / (more + TW_FIT(1.67));
        stale += more;
    }
    if (rounds < 0.02)
        return 0;
    const double pieces = stale / rounds + 1;
    const tw_load mending = {pieces, pieces * load.longest, load.longest};
    return TW_FIT(1.61) * rounds * decoding->engine->cost(decoding, mending).seconds;
}

/* Every seam is stale. After a round in vain they are mended one by one, or else by a scan. */
static double unmerged_seconds(const tw_decoding *decoding, tw_load load, double seams) {
    const tw_piece like = {.to = (int32_t)load.longest};
    const double rounds = TW_MIN((double)decoding->job->longest / load.longest, seams);
    return tw_round_seconds(decoding, &like, seams) +
           fmin(rounds * tw_round_seconds(decoding, &like, seams / rounds),
                1.5 * tw_scan_seconds(decoding, &like, seams));
}

tw_cost tw_predict_engine(const tw_engine *engine, const tw_machine *machine, tw_isa isa,
                          const tw_viterbi_job *job, const tw_setting *setting) {
    const int steps = setting->values[0];
    tw_load load;
    const tw_decoding decoding = decoding_of(engine, machine, isa, job, steps, &load);
    tw_cost cost = engine->cost(&decoding, load);
    if (cost.seconds == INFINITY)
        return cost;
    const double seams = load.pieces - TW_MIN((double)job->count, load.pieces);
    if (seams > 0)
        cost.seconds += job->one_way ? unmerged_seconds(&decoding, load, seams)
                                     : merging_seconds(&decoding, load, seams, steps);
    /* A seam's vectors, and their copies, are fresh memory. */
    const double handling =
        load.pieces * TW_FIT(58.4) + seams * (TW_FIT(7.97) + TW_FIT(22.9) * job->scores.states);
    cost.seconds += engine->opening_seconds(&decoding) + handling / machine->cpu.hertz;
    return cost;
}

static int64_t count_pieces(const tw_viterbi_job *job, int64_t sequence, int steps) {
    const int64_t length = job->dead_ends[sequence] == TW_UNDECIDED ? tw_length(job, sequence) : 0;
    return length <= steps ? length > 0 : TW_CEIL_DIV(length, steps);
}

/* Field by field: a literal would be built aside, and its copy wait for each of its stores. */
static void set_piece(tw_piece *piece, int64_t first, int64_t end, int64_t owned, int steps) {
    const int64_t begin = TW_MAX(owned - overlap_of(steps), first);
    const int64_t stop = TW_MIN(owned + steps + overlap_of(steps), end);
    memset(piece, 0, sizeof *piece);
    piece->first = begin;
    piece->rows = (int32_t)(stop - begin);
    piece->from = (int32_t)(owned - begin);
    piece->to = (int32_t)(TW_MIN(owned + steps, end) - begin);
    piece->opening = begin == first ? TW_FROM_START : TW_FROM_GUESS;
    piece->closing = stop == end ? TW_TO_END : TW_TO_GUESS;
    piece->kept = true;
}

/* Sequences that are decoded together: enough pieces to fill any device, and few enough to stay in
 * the host's caches. */
typedef struct {
    int64_t first, end;
    int64_t pieces, with_vectors;
} batch;

enum { BATCH_PIECES = 1 << 16 };

static batch batch_from(const tw_viterbi_job *job, int64_t first, int steps) {
    batch b = {first, first, 0, 0};
    for (; b.end < job->count && b.pieces < BATCH_PIECES; b.end++) {
        const int64_t more = count_pieces(job, b.end, steps);
        b.pieces += more;
        b.with_vectors += more > 1 ? more : 0;
    }
    return b;
}

static void cut(const tw_viterbi_job *job, batch b, int steps, tw_piece *pieces, double *vectors) {
    for (int64_t sequence = b.first; sequence < b.end; sequence++) {
        const int64_t first = job->offsets[sequence];
        const int64_t count = count_pieces(job, sequence, steps);
        for (int64_t i = 0; i < count; i++, pieces++) {
            set_piece(pieces, first, job->offsets[sequence + 1], first + i * steps, steps);
            if (count > 1) {
                pieces->vectors = vectors;
                vectors += 2 * job->scores.states;
            }
        }
    }
}

static void decide(const tw_viterbi_job *job, batch b, int steps, const tw_piece *pieces) {
    for (int64_t sequence = b.first; sequence < b.end; sequence++) {
        const int64_t count = count_pieces(job, sequence, steps);
        bool trusted = count > 0;
        __int128 score = 0;
        for (int64_t i = 0; i < count; i++, pieces++) {
            trusted &= pieces->trusted;
            score += pieces->score;
        }
        if (trusted) {
            job->dead_ends[sequence] = TW_HAS_PATH;
            job->log_probabilities[sequence] = tw_log_probability(score);
        }
    }
}

static tw_status decode_batch(const tw_decoding *decoding, batch b, int steps) {
    const tw_viterbi_job *job = decoding->job;
    tw_piece *pieces = malloc((size_t)b.pieces * sizeof *pieces);
    double *vectors =
        calloc((size_t)(b.with_vectors * 2 * job->scores.states + 1), sizeof *vectors);
    tw_status status = pieces && vectors ? TW_OK : TW_OUT_OF_MEMORY(decoding->context);
    if (status == TW_OK) {
        cut(job, b, steps, pieces, vectors);
        status = tw_decode_pieces(decoding, pieces, b.pieces);
    }
    if (status == TW_OK)
        decide(job, b, steps, pieces);
    free(vectors);
    free(pieces);
    return status;
}

static tw_status decode_undecided(tw_decoding *decoding, int steps) {
    const tw_viterbi_job *job = decoding->job;
    tw_progress *progress = &decoding->context->progress;
    batch b = batch_from(job, 0, steps);
    if (!b.pieces)
        return TW_OK;
    const double step_width = tw_progress_reclaim_span(progress) / (double)tw_all_steps(job);
    tw_status status = decoding->engine->open(decoding);
    for (; status == TW_OK && b.pieces; b = batch_from(job, b.end, steps)) {
        tw_progress_next_span(progress,
                              step_width * (double)(job->offsets[b.end] - job->offsets[b.first]));
        status = decode_batch(decoding, b, steps);
    }
    decoding->engine->close(decoding);
    return status;
}

tw_status tw_run_engine(const tw_engine *engine, tw_context *context, const tw_viterbi_job *job,
                        const tw_plan *plan) {
    const tw_machine machine = tw_machine_of(context);
    const tw_isa isa = plan->variant->isa;
    int steps = plan->setting.values[0];
    tw_load load;
    tw_decoding decoding = decoding_of(engine, &machine, isa, job, steps, &load);
    decoding.context = context;
    decoding.threads = plan->cost.threads;
    TW_TRY(decode_undecided(&decoding, steps));
    if (!decoding.narrow)
        return TW_OK;

    /* What int32 leaves undecided is tried in float64, whose pieces may have to be shorter. */
    decoding.narrow = false;
    if (engine->roomier && engine->cost(&decoding, (tw_load){1, 1, 1}).seconds == INFINITY)
        engine = decoding.engine = engine->roomier;
    for (; steps >= TW_BLOCK_STEPS; steps /= 2) {
        decoding.budget = decoding_of(engine, &machine, isa, job, steps, &load).budget;
        if (engine->cost(&decoding, load).seconds < INFINITY)
            return decode_undecided(&decoding, steps);
    }
    return TW_OK;
}
