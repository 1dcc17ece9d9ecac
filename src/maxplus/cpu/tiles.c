/* A thread takes a block of c, and goes through the depth in slabs. A slab of a stays in the second
 * cache while strips of b pass it, each packed so that it stays in the first. A block of few rows
 * would not repay the packing: it reads b in place, a few rows at a time. */
#include "maxplus/cpu/strip.h"
#include "maxplus/variants.h"
#include "primitive/values.h"

enum { BLOCK_ROWS = 128, BLOCK_BYTES = 2048, FEW_ROWS = 8, PACKED_DEPTH = 128, DIRECT_DEPTH = 16 };

typedef struct {
    const tw_maxplus_job *job;
    void (*multiply)(const tw_maxplus_strip *strip);
    int strip_bytes;
} multiplier;

static int strip_bytes(tw_isa isa) {
    return TW_STRIP_VECTORS * tw_isa_bytes(isa);
}

static int64_t row_bytes(const tw_maxplus_job *job) {
    return job->columns * tw_type_size(job->type);
}

static int64_t block_count(const tw_maxplus_job *job) {
    return TW_CEIL_DIV(job->rows, BLOCK_ROWS) * TW_CEIL_DIV(row_bytes(job), BLOCK_BYTES);
}

static void pack(tw_maxplus_strip *strip, char *packed, int stride) {
    for (int k = 0; k < strip->depth; k++)
        memcpy(packed + k * stride, strip->b + k * strip->b_stride, (size_t)strip->bytes);
    strip->b = packed;
    strip->b_stride = stride;
}

static void multiply_block(const multiplier *m, char *packed, int64_t row, int64_t first_byte) {
    const tw_maxplus_job *job = m->job;
    const int size = tw_type_size(job->type);
    const int64_t stride = row_bytes(job);
    const int64_t end_byte = TW_MIN(first_byte + BLOCK_BYTES, stride);
    const int rows = (int)TW_MIN(BLOCK_ROWS, job->rows - row);
    const int slab = rows > FEW_ROWS ? PACKED_DEPTH : DIRECT_DEPTH;
    for (int64_t k = 0; k < job->depth; k += slab) {
        for (int64_t byte = first_byte; byte < end_byte; byte += m->strip_bytes) {
            tw_maxplus_strip strip = {.a = (const char *)job->a + (row * job->depth + k) * size,
                                      .b = (const char *)job->b + k * stride + byte,
                                      .c = (char *)job->c + row * stride + byte,
                                      .a_stride = job->depth * size,
                                      .b_stride = stride,
                                      .c_stride = stride,
                                      .rows = rows,
                                      .depth = (int)TW_MIN(slab, job->depth - k),
                                      .bytes = (int)TW_MIN(m->strip_bytes, end_byte - byte),
                                      .first = k == 0,
                                      .type = job->type};
            if (rows > FEW_ROWS || strip.bytes < m->strip_bytes)
                pack(&strip, packed, m->strip_bytes);
            m->multiply(&strip);
        }
    }
}

static void multiply_blocks(const void *shared, void *scratch, int64_t first, int64_t end) {
    const multiplier *m = shared;
    const int64_t down = TW_CEIL_DIV(m->job->rows, BLOCK_ROWS);
    for (int64_t block = first; block < end; block++)
        multiply_block(m, scratch, block % down * BLOCK_ROWS, block / down * BLOCK_BYTES);
}

tw_status tw_maxplus_run_tiles(tw_context *context, const void *problem, const tw_plan *plan) {
#define STRIP_OF(name, isa) [isa] = tw_maxplus_strip_##name,
    static void (*const strip_of[])(const tw_maxplus_strip *) = {TW_FOR_EACH_ISA(STRIP_OF)};
    const tw_maxplus_job *job = problem;
    if (job->depth == 0)
        return tw_maxplus_run_reference(context, problem, plan);
    const multiplier m = {job, strip_of[plan->variant->isa], strip_bytes(plan->variant->isa)};
    tw_loop loop = tw_planned_loop(plan, block_count(job), multiply_blocks, &m);
    loop.scratch_bytes = (size_t)(TW_MIN(PACKED_DEPTH, job->depth) * m.strip_bytes);
    return tw_parallel_for(context, &loop);
}

/* An addition and a maximum, in instructions. Fewer pipes take floats. */
static double update_instructions(tw_type type, tw_isa isa) {
    return type == TW_INT32     ? tw_by_isa(isa, TW_FIT(5.49), TW_FIT(2.3), TW_FIT(2.19))
           : type == TW_FLOAT32 ? tw_by_isa(isa, TW_FIT(5.95), TW_FIT(2.39), TW_FIT(2.25))
                                : tw_by_isa(isa, TW_FIT(5.85), TW_FIT(2.37), TW_FIT(2.23));
}

tw_cost tw_maxplus_predict_tiles(const tw_machine *machine, tw_isa isa, const void *problem,
                                 const tw_setting *setting) {
    (void)setting;
    const tw_maxplus_job *job = problem;
    const tw_cpu_model *cpu = &machine->cpu;
    const double rows = (double)job->rows;
    const double depth = (double)job->depth;
    const double width = (double)row_bytes(job);
    const double passes = ceil(rows / BLOCK_ROWS); /* over b */
    const bool packs = rows > FEW_ROWS;
    const double slabs = ceil(depth / (packs ? PACKED_DEPTH : DIRECT_DEPTH));
    const double strips = ceil(width / (double)strip_bytes(isa));
    const bool ragged = row_bytes(job) % strip_bytes(isa);
    const bool splits_vector = row_bytes(job) % tw_isa_bytes(isa);
    const double whole_rows = ceil(rows / TW_STRIP_TILE_ROWS) * TW_STRIP_TILE_ROWS;
    const double updates =
        TW_STRIP_VECTORS * strips * (rows + TW_FIT(0.196) * (whole_rows - rows)) * depth;
    const double cycles = tw_by_isa(isa, TW_FIT(328.0), TW_FIT(427.0), TW_FIT(535.0)) +
                          updates * update_instructions(job->type, isa) / cpu->issue_rate[isa] +
                          slabs * (strips * (TW_FIT(62.8) * passes + TW_FIT(3.66) * rows) +
                                   splits_vector * TW_FIT(7.57) * rows) +
                          (packs ? strips : ragged) * passes * depth * TW_FIT(9.41);
    const double of_b = depth * width;
    const double bytes = of_b + rows * (width + depth * tw_type_size(job->type));
    const double issuing = cycles / cpu->hertz;
    const double moving =
        (TW_FIT(0.546) * bytes + TW_FIT(1.55) * (passes - 1) * of_b) * tw_byte_seconds(cpu, bytes);
    const double fetching =
        (TW_FIT(0.701) * bytes + TW_FIT(0.406) * (passes - 1) * of_b) / cpu->cache_bytes_per_second;
    const double blocks = TW_MAX(rows / BLOCK_ROWS, 1) * TW_MAX(width / BLOCK_BYTES, 1);
    tw_cost cost = tw_share_work(cpu, (tw_work){issuing + moving, TW_FIT(1.0) * issuing + fetching,
                                                0, blocks, TW_FIT(0.294)});
    if (moving > issuing)
        cost.bound = "bandwidth";
    return cost;
}
