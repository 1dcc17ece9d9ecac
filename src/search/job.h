/* A search or a matrix as the host sees it, and the problem that the planner weighs: the patterns
 * of a block that are of one class of lengths. */
#ifndef TW_SEARCH_JOB_H
#define TW_SEARCH_JOB_H

#include "edit/corpus.h"
#include "edit/side.h"
#include "search/sweep.h"

typedef struct tw_search_problem {
    struct tw_search_job *job;
    tw_search_pattern *patterns; /* by rising length; NULL while the device is being chosen */
    int64_t count;
    double rows, bound; /* means */
    int32_t max_rows, max_bound;
} tw_search_problem;

/* How far a search has come: the queries before this one are done, and so many later hits are
 * delivered. Another device can go on from there. */
typedef struct tw_search_standing {
    int64_t first_query, hits;
} tw_search_standing;

typedef struct tw_search_job {
    tw_context *context;
    tw_search_options options; /* with a limit of at most TW_MAX_LENGTH, and a count of queries */
    tw_edit_side queries, targets;
    tw_hit_callback callback;
    void *user;
    void *matrix;
    tw_memory memory; /* of the matrix */

    /* Its queries are followed by their reverse complements. Its 32-bit symbols count from 0. */
    tw_edit_corpus corpus;
    int32_t symbol_count; /* that may occur */
    double collision;     /* the chance that two symbols of the targets match */
    double run_collision; /* and that two runs of four do */
    double common_start;  /* that a query and a target start with the same few symbols */
    double related;       /* that a query has a near hit at all */
    float steps_per_edit; /* that unrelated strings take */
    double length_spread; /* the standard deviation of the targets' lengths */

    tw_search_problem whole; /* all the patterns, counted but not listed */

    tw_search_piece *pieces;
    uint32_t *letters; /* of each piece; NULL unless outlines apply */
    int64_t piece_count;
    int32_t longest_piece;
    struct tw_search_gpu *gpu;

    tw_search_sink sink; /* in host memory, but for the matrix, which is on the device */
    int64_t block_queries;
    unsigned long long settled; /* so many hits are known to be sorted and trimmed */
    int64_t most_listed;        /* in a list of the block on the GPU, before it was trimmed */
    tw_search_standing *standing;
    int64_t repeated; /* so many of the next hits have been delivered before */

    /* Unless TW_DEVICE_AUTO, the job itself is on the CPU, and this device takes it in portions. */
    tw_device portions_on;
    bool crowded; /* whether the block has too many queries for that */
} tw_search_job;

static inline void tw_search_count_patterns(tw_search_problem *problem, int count, int32_t m,
                                            int32_t bound) {
    problem->count += count;
    problem->rows += (m - problem->rows) * count / (double)problem->count;
    problem->bound += (bound - problem->bound) * count / (double)problem->count;
    problem->max_rows = TW_MAX(problem->max_rows, m);
    problem->max_bound = TW_MAX(problem->max_bound, bound);
}

static inline int tw_search_strands(const tw_search_job *job) {
    return job->options.both_strands ? 2 : 1;
}

static inline bool tw_search_has_outlines(const tw_search_job *job) {
    return job->sink.mode == TW_EDIT_GLOBAL && !job->matrix;
}

static inline size_t tw_search_leader_bytes(const tw_search_job *job) {
    return (size_t)(job->block_queries * tw_search_leaders_each(&job->sink)) *
           sizeof *job->sink.leaders;
}

/* Where a query's symbols are in the corpus. */
static inline int64_t tw_search_query_place(const tw_search_job *job, int64_t query,
                                            bool reversed) {
    return tw_side_place(&job->queries, query) + reversed * job->queries.total;
}

/* Fills in the corpus, in host memory from `workshop`, and what the job knows of its symbols. */
tw_status tw_search_prepare_symbols(tw_workshop *workshop, tw_search_job *job);

/* How long the pieces are to be on a device. */
int32_t tw_search_piece_length(const tw_search_job *job, const tw_machine *machine,
                               tw_device device);

/* Lists the pieces, for the corpus's device. */
tw_status tw_search_cut_pieces(tw_search_job *job);

tw_search_outline tw_search_outline_of(const tw_search_job *job, int64_t first_piece, int count);

/* Works through the queries on a device, from the job's standing. The job is a copy, so that
 * another device can start afresh. */
tw_status tw_search_run_on(tw_search_job job, tw_device device, tw_memory memory);

/* Refines the job's `related`, if that is worth its cost. Its whole problem must be counted. */
tw_status tw_search_sample_queries(tw_search_job *job);

/* Chooses the device, and works through the queries. */
tw_status tw_search_run(tw_search_job *job, tw_memory memory);

/* Sorts the `*count` hits of a sink on the workshop's device, and drops those that `top` or `best`
 * rule out. The sink's list may move to new memory of the workshop. */
tw_status tw_search_settle(tw_workshop *workshop, tw_search_sink *sink, int64_t *count);

/* The target that a hit's place lies in. It is found soonest if it is `near`. */
int64_t tw_search_target_at(const tw_search_job *job, int64_t place, int64_t near);

/* Hands the settled hits of the job's sink to its callback, as `share` of the call's progress. */
tw_status tw_search_deliver(tw_search_job *job, int64_t count, double share);

#endif
