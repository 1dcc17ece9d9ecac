/* The links of the chain are aligned blocks, as in the order of float sums. The host first finds
 * their totals, and from those what comes before each. They can then be scanned in any order. Only
 * a block's last sum may join it with earlier blocks, and that is the host's to write. */
#include "scan/portions.h"

#include <stdlib.h>

#include "scan/values.h"
#include "scan/variants.h"

enum { LEVELS = 64, MOST_LEVEL = 48 };

/* What a tw_scan_carry holds. The items so far are a block for each set bit of their count. */
typedef struct {
    uint64_t count;
    uint64_t is_open; /* whether the last segment has items */
    uint64_t totals[LEVELS];
} history;
_Static_assert(sizeof(history) == sizeof(tw_scan_carry), "a carry is a history");

typedef struct {
    int64_t first;
    int level;
    bool continues, done;
    uint64_t total, before, through;
} block;

typedef struct {
    const tw_scan_job *job;
    block *blocks;
    int64_t count;
} chain;

static void restart(const tw_scan_job *job, history *past) {
    for (int level = 0; level < LEVELS; level++)
        past->totals[level] = tw_scan_nothing(job);
}

static void append(const tw_scan_job *job, history *past, int level, uint64_t total) {
    const uint64_t count = past->count;
    past->count += UINT64_C(1) << level;
    for (; level + 1 < LEVELS && count >> level & 1; level++)
        total = tw_scan_add(job, past->totals[level], total);
    past->totals[level] = total;
}

static uint64_t sum_of(const tw_scan_job *job, const history *past) {
    uint64_t sum = tw_scan_nothing(job);
    for (int level = LEVELS - 1; level >= 0; level--)
        if (past->count >> level & 1)
            sum = tw_scan_add(job, sum, past->totals[level]);
    return sum;
}

/* Without its segments. */
static tw_scan_job job_of(const tw_scan_job *job, const block *own) {
    const int64_t skipped = own->first * tw_type_size(job->type);
    return (tw_scan_job){(const char *)job->input + skipped,
                         (char *)job->output + skipped,
                         INT64_C(1) << own->level,
                         {0},
                         job->type,
                         job->op,
                         job->exclusive,
                         own->continues,
                         own->before};
}

static int64_t last_head(const tw_scan_job *job, const block *own) {
    return tw_scan_head_of(job, own->first + (INT64_C(1) << own->level) - 1) - own->first;
}

static uint64_t total_of(const tw_scan_job *whole, const block *own, tw_isa isa) {
    tw_scan_job job = job_of(whole, own);
    const int64_t offsets[] = {0, TW_MAX(last_head(whole, own), 0), job.count};
    job.segments = (tw_segments){offsets, 2};
    if (job.count >= TW_SCAN_SMALLEST_BLOCK)
        return tw_scan_total_of_block(&job, isa);
    history past = {.count = (uint64_t)offsets[1]};
    restart(&job, &past);
    for (int64_t i = offsets[1]; i < job.count; i++)
        append(&job, &past, 0,
               tw_scan_value_of(&job, tw_get_value(job.input, tw_type_size(job.type), i)));
    return past.totals[own->level];
}

static void link_blocks(tw_context *context, chain *all, history *past, int most_level) {
    const tw_scan_job *job = all->job;
    for (int64_t first = 0; first < job->count; all->count++) {
        const int aligned =
            __builtin_ctzll((past->count + (uint64_t)first) | UINT64_C(1) << most_level);
        const int level = TW_MIN(aligned, 63 - __builtin_clzll((uint64_t)(job->count - first)));
        all->blocks[all->count] = (block){first, level, .total = 0};
        first += INT64_C(1) << level;
    }
#pragma omp parallel for schedule(dynamic)                                                         \
    num_threads(all->count > 1 ? tw_loop_threads(context, (double)job->count) : 1)
    for (int64_t i = 0; i < all->count; i++)
        all->blocks[i].total = total_of(job, &all->blocks[i], context->isa);
    for (block *own = all->blocks; own < all->blocks + all->count; own++) {
        own->continues = tw_scan_head_of(job, own->first) < own->first;
        own->before = sum_of(job, past);
        if (last_head(job, own) >= 0)
            restart(job, past);
        append(job, past, own->level, own->total);
        own->through = sum_of(job, past);
    }
}

/* With an offset, and the scratch of the most wasteful variant. */
static double item_bytes(const tw_scan_job *job) {
    return tw_type_size(job->type) + 17 + (job->segments.offsets ? 8 : 0);
}

static double bytes_of(const void *untyped, int64_t first, int64_t end) {
    const chain *all = untyped;
    const int64_t stop = end < all->count ? all->blocks[end].first : all->job->count;
    return (double)(stop - all->blocks[first].first) * item_bytes(all->job);
}

static tw_status scan_blocks(void *untyped, tw_portion *portion) {
    const chain *all = untyped;
    const tw_scan_job *job = all->job;
    portion->share /= (double)(portion->end - portion->first);
    for (int64_t i = portion->first; i < portion->end; i++) {
        block *own = &all->blocks[i];
        if (own->done) /* before a failure, and perhaps in place */
            continue;
        tw_scan_job part = job_of(job, own);
        tw_status status = tw_cut_segments(portion->context, job->segments, own->first,
                                           own->first + part.count, &part.segments);
        const tw_call call = tw_scan_call(&part, TW_MEMORY_HOST);
        if (status == TW_OK)
            status = tw_run_portion(portion, &call);
        free((void *)part.segments.offsets);
        TW_TRY(status);
        own->done = true;
        if (!job->exclusive)
            tw_set_value(part.output, tw_type_size(job->type), part.count - 1,
                         tw_scan_item_of(job, own->through));
        tw_join_steps(portion->context);
    }
    return TW_OK;
}

tw_status tw_scan_part(tw_context *context, tw_scan_job job, tw_scan_carry *carry,
                       tw_device device) {
    const int64_t *offsets = job.segments.offsets;
    history past;
    memcpy(&past, carry, sizeof past);
    job.continues = past.is_open && !(offsets && offsets[1] == 0);
    const double fitting = tw_room_on(context, device) / 2 / item_bytes(&job);
    const int most_level = (int)TW_CLAMP(logb(fitting), 10, MOST_LEVEL);
    chain all = {&job, calloc((size_t)(job.count >> most_level) + 2 * MOST_LEVEL, sizeof(block)),
                 0};
    if (!all.blocks)
        return TW_OUT_OF_MEMORY(context);
    link_blocks(context, &all, &past, most_level);
    const tw_portions portions = {&tw_scan_operation, &all, all.count, bytes_of, scan_blocks};
    const tw_status status = tw_run_portions(context, &portions, &device, 1);
    free(all.blocks);
    past.is_open =
        offsets ? offsets[job.segments.count - 1] < job.count : job.count || past.is_open;
    if (status == TW_OK)
        memcpy(carry, &past, sizeof past);
    return status;
}

static tw_status scan_in_portions(tw_workshop *host, const void *job, tw_device device) {
    tw_scan_carry start = TW_SCAN_CARRY_INIT;
    return tw_scan_part(host->context, *(const tw_scan_job *)job, &start, device);
}

tw_call tw_scan_call(tw_scan_job *job, tw_memory memory) {
    const int size = tw_type_size(job->type);
    return (tw_call){&tw_scan_operation,
                     job,
                     memory,
                     {{"the inputs", &job->input, size, job->count, .required = true},
                      {"the outputs", &job->output, size, job->count, .required = true,
                       .output = true, .may_be = &job->input},
                      tw_offsets_array(&job->segments)},
                     .bytes = (double)(job->count * size),
                     .in_portions = scan_in_portions};
}
