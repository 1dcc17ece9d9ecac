/* The two methods of compaction on the CPU.
 * direct   reads the input once, and appends what each piece keeps to the output. Threads flag a
 *          block each, and tell one another how many it keeps.
 * scanned  counts what each block keeps, scans the counts for the blocks' places, and then
 *          moves all blocks independently. */
#include <stdlib.h>

#include "compact/cpu/piece.h"
#include "compact/variants.h"
#include "core/spout.h"
#include "primitive/streaming.h"

typedef struct {
    const tw_compact_job *job;
    tw_compact_range range;
    tw_compact_flagger *flag;
    tw_compact_mover *move;
    bool bypasses;
    int64_t total;   /* kept in all, for a partition */
    int64_t *places; /* scanned: each block's */
    tw_relay relay;  /* direct, on several threads */
} compactor;

/* What one of several threads has collected. */
typedef struct {
    int64_t blocks, kept;
} collection;

static compactor compactor_for(const tw_compact_job *job, const tw_plan *plan) {
#define STEPS_OF(name, isa) [isa] = {tw_compact_flag_##name, tw_compact_move_##name},
    static const struct {
        tw_compact_flagger *flag;
        tw_compact_mover *move;
    } steps[] = {TW_FOR_EACH_ISA(STEPS_OF)};
    const tw_isa isa = plan->variant->isa;
    compactor c = {.job = job,
                   .flag = steps[isa].flag,
                   .move = steps[isa].move,
                   .bypasses = tw_bypasses(&plan->setting)};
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
static void move_piece(const compactor *c, tw_compact_piece *piece, int64_t place) {
    c->move(c->job, piece, place, c->bypasses);
    if (!c->job->partition)
        return;
    for (int word = 0; 32 * word < piece->count; word++)
        piece->flags[word] ^= tw_low_bits(piece->count - 32 * word);
    piece->kept = piece->count - piece->kept;
    c->move(c->job, piece, c->total + piece->first - place, c->bypasses);
}

/* Returns the place after the blocks. */
static int64_t compact_blocks(const compactor *c, int64_t block, int64_t end_block, int64_t place) {
    const int64_t end = tw_block_end(end_block - 1, c->job->count);
    /* Under a mask the items are read only once, so they need not stay in the cache. */
    const int length = (c->job->mask ? 4 : 1) * TW_COMPACT_SHORT_PIECE;
    tw_compact_piece piece;
    for (int64_t first = block * TW_RELAY_BLOCK; first < end; first += length) {
        int kept = flag_piece(c, &piece, first, length);
        move_piece(c, &piece, place);
        place += kept;
    }
    tw_spout_fence();
    return place;
}

static void append_alone(const void *shared, void *scratch, int64_t block, int64_t end_block) {
    (void)scratch;
    const compactor *c = shared;
    *c->job->kept = compact_blocks(c, block, end_block, *c->job->kept);
}

static void append_in_relay(const void *shared, void *scratch, int64_t block, int64_t end_block) {
    const compactor *c = shared;
    collection *seen = scratch;
    tw_compact_piece piece;
    const int kept = flag_piece(c, &piece, block * TW_RELAY_BLOCK, TW_RELAY_BLOCK);
    tw_relay_send(&c->relay, block, (tw_value){.int64 = kept}, false);
    for (; seen->blocks < block; seen->blocks++) {
        const tw_relay_post *post = tw_relay_receive(&c->relay, seen->blocks);
        if (!post)
            return;
        seen->kept += post->total.int64;
    }
    move_piece(c, &piece, seen->kept);
    tw_spout_fence();
    if (end_block == tw_block_count(c->job->count))
        *c->job->kept = seen->kept + kept;
}

static tw_status append_all(tw_context *context, compactor c, int threads) {
    const int64_t count = c.job->count;
    const tw_loop alone = tw_block_loop(count, 1, 0, append_alone, &c);
    const tw_loop shared = tw_block_loop(count, threads, sizeof(collection), append_in_relay, &c);
    *c.job->kept = 0;
    return threads == 1 ? tw_parallel_for(context, &alone)
                        : tw_relay_run(context, &c.relay, shared);
}

/* Gives the first of two passes its share of the progress. Returns the second's. */
static double split_progress(tw_context *context) {
    double width = tw_progress_reclaim_span(&context->progress);
    tw_progress_next_span(&context->progress, width / 3);
    return width - width / 3;
}

tw_status tw_compact_run_direct(tw_context *context, const void *problem, const tw_plan *plan) {
    const tw_compact_job *job = problem;
    compactor c = compactor_for(job, plan);
    if (job->partition) { /* the others start where the kept end */
        tw_compact_job counting = *job;
        counting.values = counting.indices = NULL;
        counting.kept = &c.total;
        counting.partition = false;
        double rest = split_progress(context);
        TW_TRY(append_all(context, compactor_for(&counting, plan), plan->cost.threads));
        tw_progress_next_span(&context->progress, rest);
    }
    return append_all(context, c, plan->cost.threads);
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
    compactor c = compactor_for(problem, plan);
    if (!(c.places = calloc((size_t)tw_block_count(c.job->count) + 1, sizeof *c.places)))
        return TW_OUT_OF_MEMORY(context);
    tw_status status = count_scan_scatter(context, &c, plan);
    free(c.places);
    return status;
}
