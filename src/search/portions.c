/* A portion is a block's queries against some of the targets: a job of its own, whose keys differ
 * from the whole's only by where the places start. It begins with the bounds that others have
 * found, and hands on its own. */
#include "search/portions.h"

#include <math.h>
#include <string.h>

#include "search/classes.h"
#include "search/variants.h"

typedef struct {
    const tw_search_job *whole;
    tw_search_job block; /* with only its own queries */
    double query_bytes;
    atomic_bool crowded;
} portioning;

double tw_search_target_bytes(const tw_search_job *job, int64_t first, int64_t end) {
    const double symbols = (double)(job->targets.offsets[end] - job->targets.offsets[first]);
    return symbols * (job->corpus.host.symbol_size == 1 ? 2.2 : 6.2) + 48 * (double)(end - first);
}

static double bytes_of_queries(const tw_search_job *job, int64_t count) {
    const int64_t *offsets = job->queries.offsets + job->sink.first_query;
    const int64_t symbols = (offsets[count] - offsets[0]) * job->corpus.host.symbol_size;
    const int64_t patterns = symbols + count * (int64_t)sizeof(tw_search_pattern);
    return (double)(patterns * tw_search_strands(job) +
                    8 * count * (1 + tw_search_leaders_each(&job->sink)));
}

int64_t tw_search_fit_block(const tw_search_job *job, int64_t most) {
    const double room = tw_room_on(job->context, job->portions_on);
    while (most > 1 && bytes_of_queries(job, most) > room / 8)
        most = most * 3 / 4;
    return most;
}

/* A third is left for the lists of hits and of windows. */
static double bytes_of_portion(const void *untyped, int64_t first, int64_t end) {
    const portioning *all = untyped;
    const tw_search_job *job = &all->block;
    const double cells = (double)job->block_queries * (double)(end - first);
    return 1.5 * (all->query_bytes + tw_search_target_bytes(job, first, end) +
                  cells * job->sink.distance_size);
}

/* Narrows a side to some of its strings, and returns the place of the first. */
static int64_t narrow(tw_edit_side *side, int64_t first, int64_t end) {
    const int64_t place = tw_side_place(side, first);
    *side = (tw_edit_side){
        .offsets = side->offsets + first, .count = end - first, .shortest = INT32_MAX};
    side->total = tw_side_place(side, side->count);
    for (int64_t i = 0; i < side->count; i++) {
        side->shortest = TW_MIN(side->shortest, tw_side_length(side, i));
        side->longest = TW_MAX(side->longest, tw_side_length(side, i));
    }
    return place;
}

static tw_status fill_columns(const tw_search_job *whole, tw_search_job *some,
                              const tw_portion *portion) {
    const int64_t size = whole->sink.distance_size;
    const int64_t width = some->targets.count * size;
    TW_TRY(
        tw_take_host(some->corpus.workshop, (size_t)(some->block_queries * width), &some->matrix));
    TW_TRY(tw_search_fill_rows(some, portion->share));
    for (int64_t row = 0; row < some->block_queries; row++) {
        const int64_t cell =
            (whole->sink.first_query + row) * whole->targets.count + portion->first;
        memcpy(tw_past(whole->matrix, cell * size), tw_past(some->matrix, row * width),
               (size_t)width);
    }
    return TW_OK;
}

static tw_status add_hits(const tw_search_sink *whole, tw_search_job *some,
                          const tw_portion *portion) {
    tw_search_sink *sink = &some->sink;
    const double fitting = tw_room_on(some->context, portion->device) / TW_SEARCH_KEY_BYTES;
    unsigned long long listed = 0;
    TW_TRY(
        tw_search_open_list(some, fmin(0.8 * fitting + 1, (double)whole->hits.capacity), &listed));
    TW_TRY(tw_search_list_hits(some, portion->share));
    if (listed > sink->hits.capacity && sink->hits.capacity < whole->hits.capacity)
        return TW_FAIL(some->context, TW_ERROR_MEMORY,
                       "out of GPU memory: a query has more hits in one target than fit");
    const unsigned long long first = TW_SEARCH_ADD(whole->hits.count, listed);
    const uint64_t shift = (uint64_t)tw_search_first_place(whole, portion->first)
                           << whole->place_shift;
    for (unsigned long long i = 0; first + listed <= whole->hits.capacity && i < listed; i++)
        whole->hits.keys[first + i] = sink->hits.keys[i] + shift;
    for (int64_t query = 0; query < some->block_queries; query++)
        tw_search_lower(&whole->bounds[query], sink->bounds[query]);
    return TW_OK;
}

static tw_status search_in(tw_workshop *workshop, const portioning *all,
                           const tw_portion *portion) {
    tw_search_job some = all->block;
    tw_search_sink *sink = &some.sink;
    tw_edit_job *host = &some.corpus.host;
    some.context = workshop->context;
    some.whole.job = &some;
    host->targets += narrow(&some.targets, portion->first, portion->end) * host->symbol_size;
    host->target_bytes = some.targets.total * host->symbol_size;
    sink->first_own -= portion->first;
    sink->target_offsets = some.targets.offsets;
    sink->matrix_columns = some.targets.count;
    TW_TRY(
        tw_take_host(workshop, (size_t)some.block_queries * sizeof *sink->bounds, &sink->bounds));
    for (int64_t query = 0; query < some.block_queries; query++)
        sink->bounds[query] = TW_SEARCH_LOAD(&all->whole->sink.bounds[query]);
    TW_TRY(tw_search_place(workshop, &some));
    return some.matrix ? fill_columns(all->whole, &some, portion)
                       : add_hits(&all->whole->sink, &some, portion);
}

static tw_status search_targets(void *untyped, tw_portion *portion) {
    portioning *all = untyped;
    const tw_search_sink *sink = &all->whole->sink;
    const bool earlier = sink->meets == TW_MEETS_LATER && portion->end <= sink->first_own;
    if (earlier || all->crowded || tw_search_overflows(&sink->hits))
        return TW_OK;
    tw_workshop workshop;
    TW_TRY(tw_open_workshop(portion->context, portion->device, TW_MEMORY_HOST, &workshop));
    const tw_status status = tw_close_workshop(&workshop, search_in(&workshop, all, portion));
    if (portion->end - portion->first > 1 || all->block.block_queries == 1 ||
        !tw_ran_out(portion->context, portion->device, status))
        return status;
    all->crowded = true;
    return TW_OK;
}

/* Their reverse strands must follow them at once. */
static tw_status take_queries(const tw_search_job *job, tw_search_job *block) {
    tw_edit_job *host = &block->corpus.host;
    const int64_t first = job->sink.first_query;
    narrow(&block->queries, first, first + job->block_queries);
    const int64_t bytes = block->queries.total * host->symbol_size;
    uint8_t *symbols;
    host->query_bytes = bytes * tw_search_strands(job);
    TW_TRY(tw_take_host(job->corpus.workshop, (size_t)host->query_bytes, &symbols));
    for (int strand = 0; strand < tw_search_strands(job); strand++)
        memcpy(symbols + strand * bytes,
               host->queries + tw_search_query_place(job, first, strand) * host->symbol_size,
               (size_t)bytes);
    host->queries = symbols;
    block->sink.first_query = 0;
    block->options.query_count = job->block_queries;
    block->whole.count = job->block_queries * tw_search_strands(job);
    return TW_OK;
}

tw_status tw_search_run_portions(tw_search_job *job, double share) {
    portioning all = {job, *job, bytes_of_queries(job, job->block_queries), false};
    TW_TRY(take_queries(job, &all.block));
    const tw_portions portions = {&tw_search_operation, &all, job->targets.count, bytes_of_portion,
                                  search_targets};
    const tw_status status = tw_run_portions(job->context, &portions, &job->portions_on, share);
    job->crowded = all.crowded;
    return status;
}
