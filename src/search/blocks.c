/* Works through the queries a block at a time, in their order. A block whose hits overflow the list
 * is done again in smaller blocks, and only a single query makes the list grow. */
#include <math.h>
#include <string.h>

#include "search/gpu/sweep.h"
#include "search/variants.h"
#include "sort/variants.h"

enum {
    FIRST_BLOCK = 1 << 14,
    MOST_HITS = 1 << 23,
    MOST_LINKS = 16,
    MOST_LED_TOP = 1 << 15, /* a larger top keeps no leaders, and lowers no bound */
    MOST_LEADERS = 1 << 22,
    MOST_MATRIX_BYTES = 1 << 28, /* of a block on its way from the GPU */
    CLASSES = 32
};

typedef struct {
    tw_parts parts;
    tw_search_problem classes[CLASSES];
} problems;

/* A class for each shape of the GPU's sweep, and then for each octave. */
static int class_of(int32_t m) {
    static const int words[] = {TW_SEARCH_WORD_COUNTS};
    for (int c = 0; c < TW_COUNT(words); c++)
        if (m <= 32 * words[c])
            return c;
    return TW_COUNT(words) + tw_log2((uint32_t)(m - 1) / (32U * words[TW_COUNT(words) - 1]));
}

/* Moves the classes that have patterns to the front. */
static void gather(problems *all, tw_search_job *job, tw_search_pattern *patterns) {
    all->parts = (tw_parts){&tw_search_operation, 0, all->classes, sizeof *all->classes};
    for (int c = 0; c < CLASSES; c++) {
        tw_search_problem problem = all->classes[c];
        if (!problem.count)
            continue;
        problem.job = job;
        problem.patterns = patterns;
        patterns = patterns ? patterns + problem.count : NULL;
        all->classes[all->parts.count++] = problem;
    }
}

/* The largest distance that a query of m symbols can have as a hit. */
static int32_t first_bound(const tw_search_job *job, int32_t m) {
    const bool global = job->sink.mode == TW_EDIT_GLOBAL;
    const double least = job->sink.least_similarity;
    const int32_t possible = TW_MAX(m, global ? job->targets.longest : 0);
    int32_t bound = (int32_t)TW_MIN(possible, job->options.limit);
    if (least == 0)
        return bound;
    bound = (int32_t)fmin(bound, m * (1 - least) / (global ? least : 1) + 1);
    while (bound && !tw_search_is_similar(least, (int64_t)m + (global ? bound : 0), bound))
        bound--;
    return bound;
}

static int bits_of(int64_t largest) {
    return largest ? 64 - __builtin_clzll((uint64_t)largest) : 0;
}

/* Lays out the keys and the leaders, and finds the most queries that a block may have. */
static tw_status shape_sink(tw_search_job *job, int64_t *most_queries) {
    tw_search_sink *sink = &job->sink;
    *most_queries = TW_SEARCH_MOST_QUERIES;
    if (sink->matrix) {
        if (job->corpus.workshop->device == TW_DEVICE_CUDA && job->memory == TW_MEMORY_HOST)
            *most_queries = TW_CLAMP(MOST_MATRIX_BYTES / (job->targets.count * sink->distance_size),
                                     1, *most_queries);
        return TW_OK;
    }
    const int32_t largest = first_bound(job, job->queries.longest);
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

static int32_t nearest_piece(const tw_search_job *job, int32_t m) {
    int64_t low = 0;
    for (int64_t high = job->piece_count; job->sink.mode == TW_EDIT_GLOBAL && low < high;) {
        const int64_t middle = (low + high) / 2;
        if (job->pieces[middle].length < m)
            low = middle + 1;
        else
            high = middle;
    }
    return (int32_t)low;
}

static tw_status list_patterns(tw_search_job *job, problems *all) {
    tw_workshop *workshop = job->corpus.workshop;
    const tw_search_sink *sink = &job->sink;
    const tw_edit_job *host = &job->corpus.host;
    const int64_t count = job->block_queries;
    const int strands = tw_search_strands(job);
    uint64_t *order;
    tw_search_pattern *patterns;
    TW_TRY(tw_take_host(workshop, (size_t)count * sizeof *order, &order));
    TW_TRY(tw_take_host(workshop, (size_t)(count * strands) * sizeof *patterns, &patterns));
    for (int64_t i = 0; i < count; i++)
        order[i] =
            (uint64_t)tw_side_length(&job->queries, sink->first_query + i) << 32 | (uint64_t)i;
    const tw_sort_job sort = {.keys = order, .sorted = order, .count = count, .type = TW_UINT64};
    if (job->queries.shortest != job->queries.longest)
        TW_TRY(tw_run_inner(job->context, &tw_sort_operation, &sort, TW_DEVICE_CPU));
    tw_search_pattern pattern = {.m = -1};
    for (int64_t i = 0; i < count; i++) {
        const int32_t m = (int32_t)(order[i] >> 32);
        pattern.nearest = m == pattern.m ? pattern.nearest : nearest_piece(job, m);
        pattern.m = m;
        pattern.query = (int32_t)(uint32_t)order[i];
        for (pattern.reversed = 0; pattern.reversed < strands; pattern.reversed++) {
            pattern.symbols =
                tw_search_query_place(job, sink->first_query + pattern.query, pattern.reversed);
            if (job->letters)
                pattern.letters = tw_search_letters(host, host->queries, pattern.symbols, m);
            patterns[i * strands + pattern.reversed] = pattern;
        }
        tw_search_count_patterns(&all->classes[class_of(m)], strands, m,
                                 sink->bounds[pattern.query]);
    }
    gather(all, job, patterns);
    return TW_OK;
}

static tw_status run_classes(tw_search_job *job, double share) {
    problems all = {0};
    TW_TRY(list_patterns(job, &all));
    return tw_run_parts(job->context, &all.parts, job->corpus.workshop->device, share);
}

static tw_status fill_rows(tw_search_job *job, double share) {
    tw_workshop *workshop = job->corpus.workshop;
    tw_search_sink *sink = &job->sink;
    const int64_t row_bytes = sink->matrix_columns * sink->distance_size;
    const int64_t bytes = job->block_queries * row_bytes;
    void *rows = sink->matrix = (char *)job->matrix + sink->first_query * row_bytes;
    if (workshop->device == TW_DEVICE_CPU || job->memory == TW_MEMORY_GPU)
        return run_classes(job, share);
    TW_TRY(tw_take(workshop, (size_t)bytes, &sink->matrix));
    TW_TRY(run_classes(job, share));
    const double began = tw_now();
    const tw_gpu_model gpu = tw_machine_of(job->context).gpu;
    TW_TRY(tw_fetch(workshop, rows, sink->matrix, (size_t)bytes));
    tw_record_step(job->context, "copy from the GPU", TW_DEVICE_CUDA, bytes,
                   tw_copy_cost(&gpu, (double)bytes, 1), began);
    return TW_OK;
}

/* Counts the keys that the block listed, and delivers its hits unless they overflowed. */
static tw_status find_hits(tw_search_job *job, int64_t capacity, double share,
                           unsigned long long *listed) {
    tw_workshop *workshop = job->corpus.workshop;
    tw_search_sink *sink = &job->sink;
    const double candidates =
        (double)tw_search_first_place(sink, job->targets.count) * (double)job->block_queries;
    sink->hits =
        (tw_search_list){NULL, listed, (unsigned long long)fmin((double)capacity, candidates)};
    job->settled = 0;
    job->most_listed = 0;
    TW_TRY(tw_take_host(workshop, sink->hits.capacity * sizeof(uint64_t), &sink->hits.keys));
    if (sink->chains) {
        TW_TRY(tw_take_host(workshop, tw_search_leader_bytes(job), &sink->leaders));
        memset(sink->leaders, 0, tw_search_leader_bytes(job));
    }
    const double aligning = job->options.cigars ? 0.5 * share : 0;
    TW_TRY(run_classes(job, share - aligning));
    if (tw_search_overflows(&sink->hits))
        return TW_OK;
    int64_t count = (int64_t)*listed;
    tw_workshop host = {.context = job->context, .device = TW_DEVICE_CPU};
    tw_status status = *listed == job->settled ? TW_OK : tw_search_settle(&host, sink, &count);
    if (status == TW_OK)
        status = tw_search_deliver(job, count, aligning);
    return tw_close_workshop(&host, status);
}

static tw_status run_blocks(tw_workshop *workshop, tw_search_job *job) {
    tw_context *context = job->context;
    tw_search_sink *sink = &job->sink;
    const int64_t queries = job->queries.count;
    int64_t most;
    int32_t *bounds; /* a block that is done again keeps what it has learnt */
    TW_TRY(tw_edit_place_corpus(workshop, &job->corpus));
    TW_TRY(shape_sink(job, &most));
    TW_TRY(tw_search_cut_pieces(job));
    if (workshop->device == TW_DEVICE_CUDA)
        TW_TRY(tw_search_prepare_gpu(job));
    TW_TRY(tw_take_host(workshop, (size_t)queries * sizeof *bounds, &bounds));
    for (int64_t i = 0; i < queries; i++)
        bounds[i] = first_bound(job, tw_side_length(&job->queries, i));

    int64_t capacity = MOST_HITS;
    int64_t size = job->matrix ? most : TW_MIN(FIRST_BLOCK, most);
    for (sink->first_query = 0; sink->first_query < queries;) {
        job->block_queries = size = TW_MIN(size, queries - sink->first_query);
        sink->first_own = sink->first_query;
        sink->bounds = bounds + sink->first_query;
        sink->hits = (tw_search_list){0};
        tw_progress_seek(&context->progress, (double)sink->first_query / (double)queries);
        const double share = (double)size / (double)queries;
        const tw_workshop_mark mark = tw_mark_workshop(workshop);
        unsigned long long listed = 0;
        TW_TRY(job->matrix ? fill_rows(job, share) : find_hits(job, capacity, share, &listed));
        tw_release_since(workshop, mark);
        tw_join_steps(context);
        if (listed > sink->hits.capacity) {
            capacity *= size == 1 ? 4 : 1;
            size = TW_CEIL_DIV(size, 4);
        } else {
            sink->first_query += size;
            const double fullest = fmax((double)listed, (double)job->most_listed);
            const double fitting = (double)size * fmin(0.6 * MOST_HITS / (fullest + 1), 8);
            size = (int64_t)TW_CLAMP(fitting, 1, (double)most);
        }
        tw_progress_report(&context->progress, 0);
        TW_TRY(tw_unless_cancelled(context, TW_OK));
    }
    return TW_OK;
}

tw_status tw_search_run_on(tw_search_job job, tw_device device, tw_memory memory, bool *delivered) {
    tw_workshop workshop;
    TW_TRY(tw_open_workshop(job.context, device, memory, &workshop));
    const tw_status status = run_blocks(&workshop, &job);
    *delivered = job.delivered;
    return tw_close_workshop(&workshop, status);
}

tw_status tw_search_run(tw_search_job *job, tw_memory memory) {
    tw_context *context = job->context;
    problems all = {0};
    for (int64_t i = 0; i < job->queries.count; i++) {
        const int32_t m = tw_side_length(&job->queries, i);
        const int32_t bound = first_bound(job, m);
        tw_search_count_patterns(&all.classes[class_of(m)], tw_search_strands(job), m, bound);
        tw_search_count_patterns(&job->whole, tw_search_strands(job), m, bound);
    }
    job->whole.job = job;
    TW_TRY(tw_search_sample_queries(job));
    gather(&all, job, NULL);
    const tw_gpu_model gpu = tw_machine_of(context).gpu;
    const double bytes =
        (double)job->targets.count * (24 + (double)job->queries.count * job->sink.distance_size);
    const double overhead =
        tw_edit_corpus_seconds(context, &job->corpus) + tw_copy_cost(&gpu, bytes, 6).seconds;
    tw_device device;
    TW_TRY(tw_choose_device(context, &all.parts, memory, overhead, &device));
    bool delivered = false;
    const tw_status status = tw_search_run_on(*job, device, memory, &delivered);
    if (device == TW_DEVICE_CPU || memory == TW_MEMORY_GPU || delivered ||
        !tw_falls_back(context, &tw_search_operation, status))
        return status;
    return tw_search_run_on(*job, TW_DEVICE_CPU, memory, &delivered);
}
