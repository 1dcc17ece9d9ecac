/* The two methods of compaction on the CPU.
 * direct   reads the input once, and appends what each piece keeps to the output. Threads flag a
 *          block each, and take turns to claim its place.
 * scanned  counts what each block keeps, scans the counts for the blocks' places, and then moves
 * all blocks independently. */
#include <stdlib.h>

#include "compact/cpu/piece.h"
#include "compact/cpu/rows.h"
#include "primitive/streaming.h"

/* A thread that knows its place takes pieces that stay in the nearest cache. */
enum { SHORT_PIECE = 2048 };

typedef struct {
    const tw_compact_job *job;
    tw_compact_range range;
    tw_compact_flagger *flag;
    tw_compact_mover *move;
    int64_t total;   /* kept in all, for a partition */
    int64_t *places; /* direct: the next one. scanned: each block's */
    tw_relay *relay;
} compactor;

static compactor compactor_for(const tw_compact_job *job, tw_isa isa) {
#define STEPS_OF(name, isa) [isa] = {tw_compact_flag_##name, tw_compact_move_##name},
    static const struct {
        tw_compact_flagger *flag;
        tw_compact_mover *move;
    } steps[] = {TW_FOR_EACH_ISA(STEPS_OF)};
    compactor c = {.job = job, .flag = steps[isa].flag, .move = steps[isa].move};
    if (job->keep != TW_KEEP_MASK)
        c.range = tw_compact_range_of(job);
    return c;
}

static int flag_piece(const compactor *c, tw_compact_piece *piece, int64_t first, int most) {
    piece->first = first;
    piece->count = (int)TW_MIN(most, c->job->count - first);
    c->flag(c->job, &c->range, piece);
    return piece->kept;
}

/* `place` is how many are kept before the piece. */
static void move_piece(const compactor *c, tw_compact_piece *piece, int64_t place, int ahead) {
    c->move(c->job, piece, place, ahead);
    if (!c->job->partition)
        return;
    for (int word = 0; 32 * word < piece->count; word++)
        piece->flags[word] ^= tw_low_bits(piece->count - 32 * word);
    piece->kept = piece->count - piece->kept;
    c->move(c->job, piece, c->total + piece->first - place, 0);
}

/* Returns the place after the blocks. */
static int64_t compact_blocks(const compactor *c, int64_t block, int64_t end_block, int64_t place) {
    const int64_t end = tw_block_end(end_block - 1, c->job->count);
    tw_compact_piece piece;
    for (int64_t first = block * TW_RELAY_BLOCK; first < end; first += SHORT_PIECE) {
        int kept = flag_piece(c, &piece, first, SHORT_PIECE);
        move_piece(c, &piece, place, SHORT_PIECE);
        place += kept;
    }
    return place;
}

static void append_alone(const void *shared, void *scratch, int64_t block, int64_t end_block) {
    (void)scratch;
    const compactor *c = shared;
    *c->places = compact_blocks(c, block, end_block, *c->places);
}

static void append_in_turn(const void *shared, void *scratch, int64_t block, int64_t end_block) {
    (void)scratch, (void)end_block;
    const compactor *c = shared;
    tw_compact_piece piece;
    flag_piece(c, &piece, block * TW_RELAY_BLOCK, TW_RELAY_BLOCK);
    if (!tw_relay_wait(c->relay, block))
        return;
    const int64_t place = *c->places;
    *c->places += piece.kept;
    tw_relay_pass(c->relay, block);
    move_piece(c, &piece, place, TW_PREFETCH_DISTANCE / tw_type_size(c->job->type));
}

static tw_status append_all(tw_context *context, compactor c, int threads, int64_t *kept) {
    tw_relay relay;
    c.relay = &relay;
    c.places = kept;
    *kept = 0;
    return tw_relay_run(context, &relay, c.job->count, threads,
                        threads == 1 ? append_alone : append_in_turn, &c);
}

/* Gives the first of two passes its share of the progress. Returns the second's. */
static double split_progress(tw_context *context) {
    double width = tw_progress_reclaim_span(&context->progress);
    tw_progress_next_span(&context->progress, width / 3);
    return width - width / 3;
}

tw_status tw_compact_run_direct(tw_context *context, const void *problem, const tw_plan *plan) {
    const tw_compact_job *job = problem;
    compactor c = compactor_for(job, plan->variant->isa);
    if (job->partition) { /* the others start where the kept end */
        tw_compact_job counting = *job;
        counting.values = counting.indices = NULL;
        counting.partition = false;
        double rest = split_progress(context);
        TW_TRY(append_all(context, compactor_for(&counting, plan->variant->isa), plan->cost.threads,
                          &c.total));
        tw_progress_next_span(&context->progress, rest);
    }
    return append_all(context, c, plan->cost.threads, job->kept);
}

static void count_blocks(const void *shared, void *scratch, int64_t block, int64_t end_block) {
    (void)scratch;
    const compactor *c = shared;
    tw_compact_piece piece;
    for (; block < end_block; block++)
        c->places[block] = flag_piece(c, &piece, block * TW_RELAY_BLOCK, TW_RELAY_BLOCK);
}

static void scatter_blocks(const void *shared, void *scratch, int64_t block, int64_t end_block) {
    (void)scratch;
    const compactor *c = shared;
    compact_blocks(c, block, end_block, c->places[block]);
}

static tw_status count_scan_scatter(tw_context *context, compactor *c, const tw_plan *plan) {
    const int64_t blocks = tw_block_count(c->job->count);
    const double rest = split_progress(context);
    tw_loop loop = tw_planned_loop(plan, blocks, count_blocks, c);
    TW_TRY(tw_parallel_for(context, &loop));
    for (int64_t block = 0; block < blocks; block++) {
        int64_t kept = c->places[block];
        c->places[block] = c->total;
        c->total += kept;
    }
    *c->job->kept = c->total;
    tw_progress_next_span(&context->progress, rest);
    loop.body = scatter_blocks;
    return c->job->values || c->job->indices ? tw_parallel_for(context, &loop) : TW_OK;
}

tw_status tw_compact_run_scanned(tw_context *context, const void *problem, const tw_plan *plan) {
    compactor c = compactor_for(problem, plan->variant->isa);
    if (!(c.places = calloc((size_t)tw_block_count(c.job->count) + 1, sizeof *c.places)))
        return TW_OUT_OF_MEMORY(context);
    tw_status status = count_scan_scatter(context, &c, plan);
    free(c.places);
    return status;
}
