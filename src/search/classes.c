/* One block of queries against the job's targets, on the corpus's device, a class of lengths at a
 * time. */
#include "search/classes.h"

#include <math.h>
#include <string.h>

#include "search/gpu/sweep.h"
#include "search/variants.h"
#include "sort/variants.h"

/* A class for each shape of the GPU's sweep, and then for each octave. */
static int class_of(int32_t m) {
    static const int words[] = {TW_SEARCH_WORD_COUNTS};
    for (int c = 0; c < TW_COUNT(words); c++)
        if (m <= 32 * words[c])
            return c;
    return TW_COUNT(words) + tw_log2((uint32_t)(m - 1) / (32U * words[TW_COUNT(words) - 1]));
}

/* Moves the classes that have patterns to the front. */
static void gather(tw_search_classes *all, tw_search_job *job, tw_search_pattern *patterns) {
    all->parts = (tw_parts){&tw_search_operation, 0, all->classes, sizeof *all->classes};
    for (int c = 0; c < TW_SEARCH_CLASSES; c++) {
        tw_search_problem problem = all->classes[c];
        if (!problem.count)
            continue;
        problem.job = job;
        problem.patterns = patterns;
        patterns = patterns ? patterns + problem.count : NULL;
        all->classes[all->parts.count++] = problem;
    }
}

int32_t tw_search_first_bound(const tw_search_job *job, int32_t m) {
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

void tw_search_count_classes(tw_search_job *job, tw_search_classes *all) {
    for (int64_t i = 0; i < job->options.query_count; i++) {
        const int32_t m = tw_side_length(&job->queries, job->options.first_query + i);
        const int32_t bound = tw_search_first_bound(job, m);
        tw_search_count_patterns(&all->classes[class_of(m)], tw_search_strands(job), m, bound);
        tw_search_count_patterns(&job->whole, tw_search_strands(job), m, bound);
    }
    job->whole.job = job;
    gather(all, job, NULL);
}

tw_status tw_search_place(tw_workshop *workshop, tw_search_job *job) {
    TW_TRY(tw_edit_place_corpus(workshop, &job->corpus));
    TW_TRY(tw_search_cut_pieces(job));
    return workshop->device == TW_DEVICE_CUDA ? tw_search_prepare_gpu(job) : TW_OK;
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

static tw_status list_patterns(tw_search_job *job, tw_search_classes *all) {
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
    tw_search_classes all = {0};
    TW_TRY(list_patterns(job, &all));
    return tw_run_parts(job->context, &all.parts, job->corpus.workshop->device, share);
}

tw_status tw_search_fill_rows(tw_search_job *job, double share) {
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
    TW_TRY(tw_fetch(workshop, rows, sink->matrix, (size_t)bytes));
    tw_record_copies(job->context, TW_FROM_GPU, bytes, 1, began);
    return TW_OK;
}

tw_status tw_search_open_list(tw_search_job *job, double capacity, unsigned long long *listed) {
    tw_search_sink *sink = &job->sink;
    const double candidates =
        (double)tw_search_first_place(sink, job->targets.count) * (double)job->block_queries;
    sink->hits = (tw_search_list){NULL, listed, (unsigned long long)fmin(capacity, candidates)};
    job->settled = 0;
    job->most_listed = 0;
    return tw_take_host(job->corpus.workshop, sink->hits.capacity * sizeof(uint64_t),
                        &sink->hits.keys);
}

tw_status tw_search_list_hits(tw_search_job *job, double share) {
    if (job->sink.chains) {
        TW_TRY(tw_take_host(job->corpus.workshop, tw_search_leader_bytes(job), &job->sink.leaders));
        memset(job->sink.leaders, 0, tw_search_leader_bytes(job));
    }
    return run_classes(job, share);
}
