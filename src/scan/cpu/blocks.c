/* The scan on the CPU, tile by tile. One thread reads the input once. Of several, each takes a
 * block, finds its total, trades that for the carry when its turn comes, and scans the block from
 * its cache. So memory is still read once. */
#include "primitive/streaming.h"
#include "primitive/values.h"
#include "scan/cpu/rows.h"
#include "scan/cpu/tile.h"

typedef struct {
    const tw_scan_job *job;
    tw_scan_tiles tiles;
    int item_size, word_size;
    int tile_shift; /* a tile has 2^tile_shift items */
    tw_relay *relay;
    tw_scan_carry *carry; /* of the blocks that have had their turn */
} scanner;

/* Points at the first start of a segment from `position` on. The end of the array counts as one. */
static const int64_t *next_head(const tw_scan_job *job, int64_t position) {
    if (!job->segments.offsets)
        return &job->count;
    const int64_t *head = job->segments.offsets + tw_segment_at(job->segments, position);
    return head + (*head < position);
}

static const int64_t *mark_heads(const scanner *s, const int64_t *head, int64_t first, int64_t end,
                                 void *heads) {
    const int size = s->word_size;
    memset(heads, 0, (size_t)size << s->tile_shift);
    for (; *head < end; head++)
        tw_set_value(heads, size, *head - first, (tw_value){UINT64_MAX});
    return head;
}

/* Takes the carry from `first`, where a tile starts, to `end`, and writes the output if asked. */
static void walk(const scanner *s, tw_scan_carry *carry, int64_t first, int64_t end, bool writes) {
    const tw_scan_job *job = s->job;
    const int64_t tile_items = INT64_C(1) << s->tile_shift;
    const int64_t *head = next_head(job, first);
    _Alignas(TW_CACHE_LINE) char heads[TW_SCAN_MAX_TILE_BYTES];
    for (; first < end; first += tile_items) {
        const int64_t items = TW_MIN(tile_items, end - first);
        tw_scan_tile *tile = s->tiles.plain;
        if (*head < first + items) {
            head = mark_heads(s, head, first, first + items, heads);
            tile = s->tiles.segmented;
        }
        const char *input = (const char *)job->input + first * s->item_size;
        char *output = writes ? (char *)job->output + first * s->item_size : NULL;
        if (items == tile_items) {
            tile(job, carry, first >> s->tile_shift, input, output, heads);
        } else if (output) {
            _Alignas(TW_CACHE_LINE) char padded[TW_SCAN_MAX_TILE_BYTES] = {0};
            memcpy(padded, input, (size_t)(items * s->item_size));
            tile(job, carry, first >> s->tile_shift, padded, padded, heads);
            memcpy(output, padded, (size_t)(items * s->item_size));
        }
    }
}

static void scan_alone(const void *shared, void *scratch, int64_t block, int64_t end_block) {
    (void)scratch;
    const scanner *s = shared;
    walk(s, s->carry, block * TW_RELAY_BLOCK, tw_block_end(end_block - 1, s->job->count), true);
}

static void scan_in_turn(const void *shared, void *scratch, int64_t block, int64_t end_block) {
    (void)scratch, (void)end_block;
    const scanner *s = shared;
    const tw_scan_job *job = s->job;
    const int64_t first = block * TW_RELAY_BLOCK;
    const int64_t end = tw_block_end(block, job->count);
    const bool last = end == job->count;
    /* Only the block's last segment counts towards its total. */
    const int64_t head =
        tw_segment_start(job->segments, job->count, tw_segment_at(job->segments, end - 1));
    tw_scan_carry carry;
    carry.depth = 0;
    carry.blocks[0].total = (tw_value){0};
    if (!last)
        walk(s, &carry, TW_MAX(first, head >> s->tile_shift << s->tile_shift), end, false);
    const tw_value total = carry.blocks[0].total;

    if (!tw_relay_wait(s->relay, block))
        return;
    carry.depth = s->carry->depth;
    memcpy(carry.blocks, s->carry->blocks, (size_t)carry.depth * sizeof carry.blocks[0]);
    tw_scan_carry_add(tw_scan_kind_of(job), s->carry, block, total, head >= first);
    tw_relay_pass(s->relay, block);
    walk(s, &carry, first, end, true);
}

static int items_per_vector(const tw_scan_job *job, tw_isa isa) {
    return 4 * tw_isa_lanes(isa) / tw_scan_word_size(tw_scan_kind_of(job), tw_type_size(job->type));
}

tw_status tw_scan_run_blocks(tw_context *context, const void *problem, const tw_plan *plan) {
#define TILES_OF(name, isa) [isa] = tw_scan_tiles_##name,
    static tw_scan_tiles (*const tiles_of[])(const tw_scan_job *) = {TW_FOR_EACH_ISA(TILES_OF)};
    const tw_scan_job *job = problem;
    const tw_isa isa = plan->variant->isa;
    const int size = tw_type_size(job->type);
    tw_relay relay;
    tw_scan_carry carry;
    carry.depth = 0;
    const scanner s = {job,
                       tiles_of[isa](job),
                       size,
                       tw_scan_word_size(tw_scan_kind_of(job), size),
                       TW_SCAN_TILE_LEVELS + tw_log2((uint32_t)items_per_vector(job, isa)),
                       &relay,
                       &carry};
    const int threads = plan->cost.threads;
    TW_TRY(tw_relay_run(context, &relay, job->count, threads,
                        threads == 1 ? scan_alone : scan_in_turn, &s));
    if (job->exclusive) /* without segments, no tile has a head */
        tw_set_value(job->output, size, 0, (tw_value){tw_scan_opening(job)});
    return TW_OK;
}

tw_cost tw_scan_predict_blocks(const tw_machine *machine, tw_isa isa, const void *problem,
                               const tw_setting *setting) {
    (void)setting;
    const tw_scan_job *job = problem;
    const double per_vector = tw_is_float(job->type) && job->op != TW_SCAN_SUM ? 22 : 12;
    const double vectors = 1.0 / items_per_vector(job, isa); /* these two are for each item */
    const double segments = (double)job->segments.count / (double)job->count;
    const double segmented_vectors = TW_MIN(vectors, segments * TW_SCAN_TILE_VECTORS);
    return tw_streaming_cost(&machine->cpu, isa, job->count,
                             per_vector * vectors + 14 * segmented_vectors + 3 * segments,
                             2 * tw_type_size(job->type) + 8 * segments);
}
