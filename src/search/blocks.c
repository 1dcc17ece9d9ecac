/* Works through the queries a block at a time, in their order. A block whose hits overflow the list
 * is done again in smaller blocks, and only a single query makes the list grow. */
#include <math.h>

#include "search/classes.h"
#include "search/portions.h"
#include "search/variants.h"

enum {
    FIRST_BLOCK = 1 << 14,
    MOST_HITS = 1 << 23,
    MOST_LINKS = 16,
    MOST_LED_TOP = 1 << 15, /* a larger top keeps no leaders, and lowers no bound */
    MOST_LEADERS = 1 << 22,
    MOST_MATRIX_BYTES = 1 << 28 /* of a block on its way from the GPU */
};

static int bits_of(int64_t largest) {
    return largest ? 64 - __builtin_clzll((uint64_t)largest) : 0;
}

/* Lays out the keys and the leaders, and finds the most queries that a block may have. */
static tw_status shape_sink(tw_search_job *job, tw_device device, int64_t *most_queries) {
    tw_search_sink *sink = &job->sink;
    *most_queries = TW_SEARCH_MOST_QUERIES;
    if (sink->matrix) {
        if (device == TW_DEVICE_CUDA && job->memory == TW_MEMORY_HOST)
            *most_queries = TW_CLAMP(MOST_MATRIX_BYTES / (job->targets.count * sink->distance_size),
                                     1, *most_queries);
        return TW_OK;
    }
    const int32_t largest = tw_search_first_bound(job, job->queries.longest);
    const int distance_bits = bits_of(largest);
    const int place_bits = bits_of(tw_search_first_place(sink, job->targets.count) - 1);
    sink->query_shift = distance_bits + place_bits;
    if (sink->query_shift > 63)
        return TW_FAIL(
            job->context, TW_ERROR_LIMIT,
            "the targets' total length times the largest distance is too large: set a limit");
    sink->distance_shift = tw_search_is_ranked(sink) ? place_bits : 0;
    sink->place_shift = tw_search_is_ranked(sink) ? 0 : distance_bits;
    sink->distance_mask = (UINT64_C(1) << distance_bits) - 1;
    sink->place_mask = (UINT64_C(1) << place_bits) - 1;
    *most_queries = TW_MIN(*most_queries, INT64_C(1) << TW_MIN(64 - sink->query_shift, 32));
    if (sink->top &&
        sink->top <= TW_MIN(MOST_LED_TOP, tw_search_first_place(sink, job->targets.count))) {
        sink->chains = (int32_t)TW_CEIL_DIV(sink->top, MOST_LINKS);
        sink->links = (int32_t)TW_CEIL_DIV(sink->top, sink->chains);
        *most_queries = TW_MIN(*most_queries, MOST_LEADERS / tw_search_leaders_each(sink));
    }
    return TW_OK;
}

/* Counts the keys that the block listed, and delivers its hits unless they overflowed. */
static tw_status find_hits(tw_search_job *job, int64_t capacity, double share,
                           unsigned long long *listed) {
    tw_search_sink *sink = &job->sink;
    const double aligning = job->options.cigars ? 0.5 * share : 0;
    TW_TRY(tw_search_open_list(job, (double)capacity, listed));
    TW_TRY(
        (job->portions_on ? tw_search_run_portions : tw_search_list_hits)(job, share - aligning));
    if (job->crowded || tw_search_overflows(&sink->hits))
        return TW_OK;
    int64_t count = (int64_t)*listed;
    tw_workshop host = tw_host_workshop(job->context);
    tw_status status = *listed == job->settled ? TW_OK : tw_search_settle(&host, sink, &count);
    if (status == TW_OK)
        status = tw_search_deliver(job, count, aligning);
    return tw_close_workshop(&host, status);
}

static tw_status run_block(tw_search_job *job, int64_t capacity, unsigned long long *listed) {
    tw_workshop *workshop = job->corpus.workshop;
    tw_search_sink *sink = &job->sink;
    const double queries = (double)job->options.query_count;
    const double share = (double)job->block_queries / queries;
    const tw_workshop_mark mark = tw_mark_workshop(workshop);
    sink->first_own = sink->first_query;
    sink->hits = (tw_search_list){0};
    tw_progress_seek(&job->context->progress,
                     (double)(sink->first_query - job->options.first_query) / queries);
    if (job->matrix)
        TW_TRY((job->portions_on ? tw_search_run_portions : tw_search_fill_rows)(job, share));
    else
        TW_TRY(find_hits(job, capacity, share, listed));
    tw_release_since(workshop, mark);
    tw_join_steps(job->context);
    tw_progress_report(&job->context->progress, 0);
    return tw_unless_cancelled(job->context, TW_OK);
}

static tw_status run_blocks(tw_workshop *workshop, tw_search_job *job) {
    tw_search_sink *sink = &job->sink;
    const int64_t first = job->options.first_query;
    const int64_t end = first + job->options.query_count;
    int64_t most;
    int32_t *bounds; /* a block that is done again keeps what it has learnt */
    TW_TRY(shape_sink(job, workshop->device, &most));
    TW_TRY(job->portions_on ? tw_edit_place_corpus(workshop, &job->corpus)
                            : tw_search_place(workshop, job));
    TW_TRY(tw_take_host(workshop, (size_t)(end - first) * sizeof *bounds, &bounds));
    for (int64_t i = first; i < end; i++)
        bounds[i - first] = tw_search_first_bound(job, tw_side_length(&job->queries, i));

    int64_t capacity = MOST_HITS;
    int64_t size = job->matrix ? most : TW_MIN(FIRST_BLOCK, most);
    job->repeated = job->standing->hits;
    for (sink->first_query = job->standing->first_query; sink->first_query < end;) {
        size = TW_MIN(size, end - sink->first_query);
        job->block_queries = size = job->portions_on ? tw_search_fit_block(job, size) : size;
        sink->bounds = bounds + (sink->first_query - first);
        unsigned long long listed = 0;
        TW_TRY(run_block(job, capacity, &listed));
        if (job->crowded || listed > sink->hits.capacity) {
            capacity *= size == 1 ? 4 : 1;
            size = TW_CEIL_DIV(size, 4);
            continue;
        }
        sink->first_query += size;
        if (!job->repeated)
            *job->standing = (tw_search_standing){sink->first_query, 0};
        const double fullest = fmax((double)listed, (double)job->most_listed);
        const double fitting = (double)size * fmin(0.6 * MOST_HITS / (fullest + 1), 8);
        size = (int64_t)TW_CLAMP(fitting, 1, (double)most);
    }
    return TW_OK;
}

tw_status tw_search_run_on(tw_search_job job, tw_device device, tw_memory memory) {
    tw_workshop workshop;
    TW_TRY(tw_open_workshop(job.context, device, memory, &workshop));
    return tw_close_workshop(&workshop, run_blocks(&workshop, &job));
}

/* With all the strings on the GPU, and the largest block's results. */
static double bytes_at_once(const tw_search_job *job) {
    const double queries = (double)TW_MIN(job->options.query_count, TW_SEARCH_MOST_QUERIES);
    const double cells = queries * (double)job->targets.count;
    const double candidates =
        queries * (double)tw_search_first_place(&job->sink, job->targets.count);
    return (double)job->corpus.host.query_bytes +
           tw_search_target_bytes(job, 0, job->targets.count) +
           (job->matrix ? fmin(cells * job->sink.distance_size, MOST_MATRIX_BYTES)
                        : fmin(candidates, MOST_HITS) * TW_SEARCH_KEY_BYTES);
}

static tw_status search_at_once(void *job, tw_portion *portion) {
    return tw_search_run_on(*(tw_search_job *)job, portion->device, TW_MEMORY_HOST);
}

static tw_status search_in_portions(tw_context *context, void *untyped, tw_device device) {
    (void)context;
    tw_search_job *job = untyped;
    job->portions_on = device;
    return tw_search_run_on(*job, TW_DEVICE_CPU, TW_MEMORY_HOST);
}

tw_status tw_search_run(tw_search_job *job, tw_memory memory) {
    tw_context *context = job->context;
    tw_search_classes all = {0};
    tw_search_count_classes(job, &all);
    TW_TRY(tw_search_sample_queries(job));
    const double bytes = (double)job->targets.count *
                         (24 + (double)job->options.query_count * job->sink.distance_size);
    const double overhead =
        tw_edit_corpus_seconds(context, &job->corpus) + tw_copy_seconds(context, bytes, 6);
    tw_device device;
    TW_TRY(tw_choose_device(context, &all.parts, memory, overhead, &device));
    if (memory == TW_MEMORY_GPU)
        return tw_search_run_on(*job, device, memory);
    const tw_whole whole = {&tw_search_operation, job, bytes_at_once(job), search_at_once,
                            search_in_portions};
    return tw_run_whole(context, &whole, device);
}
