/* The scan on the CPU, tile by tile. One thread reads the input once. Of several, each takes a
 * block, posts its total, builds the carry from the totals before it, and scans the block from its
 * cache. So memory is still read once. */
#include "core/spout.h"
#include "primitive/streaming.h"
#include "primitive/values.h"
#include "scan/cpu/tile.h"
#include "scan/variants.h"

typedef struct {
    const tw_scan_job *job;
    tw_scan_tiles tiles;
    int item_size, word_size;
    bool bypasses;
    int tile_shift;       /* a tile has 2^tile_shift items */
    tw_scan_stack *carry; /* for a thread alone */
    tw_relay relay;       /* for several */
} scanner;

/* What one of several threads has collected. */
typedef struct {
    int64_t blocks;
    tw_scan_stack carry;
} collection;

/* Points at the first start of a segment from `position` on. The end of the array counts as one. */
static const int64_t *next_head(const tw_scan_job *job, int64_t position) {
    if (!job->segments.offsets)
        return &job->count;
    position += position == 0 && job->continues;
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
static void walk(const scanner *s, tw_scan_stack *carry, int64_t first, int64_t end, bool writes) {
    const tw_scan_job *job = s->job;
    const int64_t tile_items = INT64_C(1) << s->tile_shift;
    const int64_t *head = next_head(job, first);
    _Alignas(TW_CACHE_LINE) char heads[TW_SCAN_MAX_TILE_BYTES];
    const bool pours = writes && s->bypasses;
    tw_spout spout;
    char *output = writes ? (char *)job->output + first * s->item_size : NULL;
    if (pours)
        output = tw_spout_open(&spout, output);
    for (; first < end; first += tile_items) {
        const int64_t items = TW_MIN(tile_items, end - first);
        const size_t bytes = (size_t)(items * s->item_size);
        tw_scan_tile *tile = s->tiles.plain;
        if (*head < first + items) {
            head = mark_heads(s, head, first, first + items, heads);
            tile = s->tiles.segmented;
        }
        const char *input = (const char *)job->input + first * s->item_size;
        if (items == tile_items) {
            tile(job, carry, first >> s->tile_shift, input, output, heads);
        } else if (writes) { /* the end of the array, whose total nobody needs */
            _Alignas(TW_CACHE_LINE) char padded[TW_SCAN_MAX_TILE_BYTES] = {0};
            memcpy(padded, input, bytes);
            tile(job, carry, first >> s->tile_shift, padded, padded, heads);
            memcpy(output, padded, bytes);
        }
        if (writes)
            output = pours ? tw_spout_pour(&spout, output + bytes) : output + bytes;
    }
    if (pours) {
        tw_spout_drain(&spout, output);
        tw_spout_fence();
    }
}

static void scan_alone(const void *shared, void *scratch, int64_t block, int64_t end_block) {
    (void)scratch;
    const scanner *s = shared;
    walk(s, s->carry, block * TW_RELAY_BLOCK, tw_block_end(end_block - 1, s->job->count), true);
}

/* Of an aligned block of whole tiles, whose last segment starts at `head`. Only that one counts. */
static tw_value total_of(const scanner *s, int64_t first, int64_t head, int64_t end) {
    tw_scan_stack carry = {0};
    walk(s, &carry, TW_MAX(first, head) >> s->tile_shift << s->tile_shift, end, false);
    return carry.blocks[0].total;
}

static void post_total(const scanner *s, int64_t block, int64_t first, int64_t end) {
    const int64_t head = tw_scan_head_of(s->job, end - 1);
    tw_relay_send(&s->relay, block, total_of(s, first, head, end), head >= first);
}

/* The tiles' ranks are signed. This goes to and from them, as far as a word reaches. */
static uint64_t with_sign(const scanner *s, uint64_t value) {
    const bool ranked = tw_scan_kind_of(s->job) == TW_SCAN_HIGHEST_RANK;
    return value ^ (uint64_t)ranked << (8 * s->word_size - 1);
}

/* What came before the array is a block that nothing joins. */
static void open_stack(const scanner *s, tw_scan_stack *carry) {
    tw_value before = {with_sign(s, s->job->before)};
    before.int64 = s->word_size == 4 ? before.int32 : before.int64;
    carry->depth = s->job->continues;
    carry->blocks[0].total = carry->blocks[0].through = before;
}

static void scan_in_relay(const void *shared, void *scratch, int64_t block, int64_t end_block) {
    (void)end_block;
    const scanner *s = shared;
    collection *seen = scratch;
    const int64_t first = block * TW_RELAY_BLOCK;
    const int64_t end = tw_block_end(block, s->job->count);
    if (end < s->job->count)
        post_total(s, block, first, end);
    if (seen->blocks == 0)
        open_stack(s, &seen->carry);
    for (; seen->blocks < block; seen->blocks++) {
        const tw_relay_post *post = tw_relay_receive(&s->relay, seen->blocks);
        if (!post)
            return;
        tw_scan_stack_add(tw_scan_kind_of(s->job), &seen->carry, seen->blocks, post->total,
                          post->restart);
    }
    walk(s, &seen->carry, first, end, true);
    seen->blocks++;
}

static int items_per_vector(const tw_scan_job *job, tw_isa isa) {
    return tw_isa_bytes(isa) / tw_scan_word_size(tw_scan_kind_of(job), tw_type_size(job->type));
}

static scanner scanner_of(const tw_scan_job *job, tw_isa isa) {
#define TILES_OF(name, isa) [isa] = tw_scan_tiles_##name,
    static tw_scan_tiles (*const tiles_of[])(const tw_scan_job *) = {TW_FOR_EACH_ISA(TILES_OF)};
    const int size = tw_type_size(job->type);
    return (scanner){.job = job,
                     .tiles = tiles_of[isa](job),
                     .item_size = size,
                     .word_size = tw_scan_word_size(tw_scan_kind_of(job), size),
                     .tile_shift =
                         TW_SCAN_TILE_LEVELS + tw_log2((uint32_t)items_per_vector(job, isa))};
}

uint64_t tw_scan_total_of_block(const tw_scan_job *job, tw_isa isa) {
    const scanner s = scanner_of(job, isa);
    const int64_t head = tw_scan_head_of(job, job->count - 1);
    const uint64_t total = with_sign(&s, total_of(&s, 0, head, job->count).uint64);
    return s.word_size == 4 ? (uint32_t)total : total;
}

tw_status tw_scan_run_blocks(tw_context *context, const void *problem, const tw_plan *plan) {
    const tw_scan_job *job = problem;
    tw_scan_stack carry;
    scanner s = scanner_of(job, plan->variant->isa);
    s.bypasses = tw_bypasses(&plan->setting);
    s.carry = &carry;
    open_stack(&s, &carry);
    const int threads = plan->cost.threads;
    const tw_loop alone = tw_block_loop(job->count, 1, 0, scan_alone, &s);
    const tw_loop shared =
        tw_block_loop(job->count, threads, sizeof(collection), scan_in_relay, &s);
    TW_TRY(threads == 1 ? tw_parallel_for(context, &alone)
                        : tw_relay_run(context, &s.relay, shared));
    if (job->exclusive && !job->continues) /* without segments, no tile has a head */
        tw_set_value(job->output, s.item_size, 0, (tw_value){tw_scan_opening(job)});
    return TW_OK;
}

/* For a vector of words. */
static double instructions(const tw_scan_job *job, tw_isa isa) {
    const bool wide = tw_scan_word_size(tw_scan_kind_of(job), tw_type_size(job->type)) == 8;
    if (tw_scan_kind_of(job) == TW_SCAN_ADD_FLOATS)
        return tw_by_isa(isa, TW_FIT(19.8), TW_FIT(24.7), TW_FIT(19.5)) +
               (tw_type_size(job->type) == 4 ? TW_FIT(7.73) : 0);
    if (job->op == TW_SCAN_SUM)
        return wide ? tw_by_isa(isa, TW_FIT(13.1), TW_FIT(20.7), TW_FIT(16.5))
                    : tw_by_isa(isa, TW_FIT(23.1), TW_FIT(20.2), TW_FIT(15.9));
    return (wide ? tw_by_isa(isa, TW_FIT(42.3), TW_FIT(35.6), TW_FIT(23.6))
                 : tw_by_isa(isa, TW_FIT(37.3), TW_FIT(26.6), TW_FIT(20.1))) +
           (tw_is_float(job->type) ? tw_by_isa(isa, TW_FIT(23.2), TW_FIT(15.5), TW_FIT(13.4)) : 0);
}

tw_cost tw_scan_predict_blocks(const tw_machine *machine, tw_isa isa, const void *problem,
                               const tw_setting *setting) {
    const tw_scan_job *job = problem;
    const tw_cpu_model *cpu = &machine->cpu;
    const double per_vector = instructions(job, isa) / cpu->issue_rate[isa];
    const double vectors = 1.0 / items_per_vector(job, isa); /* these are for each item */
    const double segments = (double)job->segments.count / (double)job->count;
    const double segmented = TW_MIN(vectors, segments * TW_SCAN_TILE_VECTORS);
    const double cycles = per_vector * (vectors + TW_FIT(0.121) * segmented) +
                          tw_by_isa(isa, TW_FIT(3.63), TW_FIT(4.02), TW_FIT(4.14)) * segmented +
                          TW_FIT(3.98) * segments;
    /* Threads first find the total of each block's last segment. */
    const double totalling = TW_FIT(0.402) * per_vector * vectors / (1 + segments * TW_RELAY_BLOCK);
    const int size = tw_type_size(job->type);
    const tw_item_work work = {cycles, size + 8 * segments, size, job->input == job->output,
                               TW_FIT(0.942) * cycles + totalling};
    tw_cost cost = tw_streaming_cost(cpu, job->count, work, setting);
    /* The last tile is padded. */
    cost.seconds +=
        (tw_by_isa(isa, TW_FIT(308.0), TW_FIT(310.0), TW_FIT(310.0)) +
         (segments > 0 ? TW_FIT(35.4) : 0) + TW_FIT(0.56) * TW_SCAN_TILE_VECTORS * per_vector) /
        cpu->hertz;
    return cost;
}
