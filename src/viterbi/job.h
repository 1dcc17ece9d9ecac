/* A batch of sequences to decode, as the variants see it. It is the operation's problem. */
#ifndef TW_VITERBI_JOB_H
#define TW_VITERBI_JOB_H

#include "core/context.h"
#include "cuda/gpu.h"
#include "viterbi/path.h"

/* In place of a dead end: the sequence has a path, or it has still to be decoded. */
enum { TW_HAS_PATH = -1, TW_UNDECIDED = -2 };

/* A model of up to this many states has its transitions as float64 scores in host memory. */
enum { TW_SMALL_MODEL = 128 };

typedef struct tw_viterbi_job {
    /* On the device that decodes. */
    tw_scores scores;
    tw_paths paths;

    /* On the GPU: the bytes that it has for the decoding, and whether the observations and the
     * paths have stayed on the host, for lack of more. */
    double room;
    bool shuttles;

    /* The rest is in host memory. */
    bool coarse;
    double budget;          /* bytes */
    const int32_t *degrees; /* for each state, how many may come before it */
    double allowed;         /* the sum of the degrees */
    double slice_lines;     /* the sum of tw_slice_lines */
    int32_t most_ways;      /* the largest degree */
    double reluctance;      /* to leave a group of states, as a score */
    bool one_way; /* whether they are as few as in a left-to-right model, whose paths never merge */

    const int64_t *offsets;
    int64_t count, longest; /* of the sequences */

    /* For each sequence. A variant may leave some undecided, and the reference then takes those. */
    int64_t *dead_ends;
    double *log_probabilities;
} tw_viterbi_job;

static inline int64_t tw_all_steps(const tw_viterbi_job *job) {
    return job->offsets[job->count];
}

static inline int64_t tw_length(const tw_viterbi_job *job, int64_t sequence) {
    return job->offsets[sequence + 1] - job->offsets[sequence];
}

static inline size_t tw_path_bytes(const tw_viterbi_job *job) {
    return (size_t)tw_all_steps(job) * (size_t)job->paths.state_size;
}

static inline size_t tw_observed_bytes(const tw_viterbi_job *job) {
    return (size_t)tw_all_steps(job) * tw_step_bytes(&job->scores);
}

/* The largest degree among the states of a slice, which has one for each lane of a warp. */
static inline int tw_slice_lines(const tw_viterbi_job *job, int slice) {
    int lines = 0;
    for (int state = slice * TW_WARP; state < TW_MIN((slice + 1) * TW_WARP, job->scores.states);
         state++)
        lines = TW_MAX(lines, job->degrees[state]);
    return lines;
}

/* Records that a sequence has no path. The paths must be in host memory. */
static inline void tw_give_up(const tw_viterbi_job *job, int64_t sequence, int64_t dead_end) {
    const int64_t size = job->paths.state_size;
    job->dead_ends[sequence] = dead_end;
    job->log_probabilities[sequence] = -INFINITY;
    memset((char *)job->paths.states + job->offsets[sequence] * size, 0xff,
           (size_t)(tw_length(job, sequence) * size));
}

static inline size_t tw_transition_bytes(const tw_scores *scores) {
    return tw_bytes_of_numbers(scores->transitions, (int64_t)scores->states * scores->states);
}

static inline size_t tw_table_bytes(const tw_scores *scores) {
    const size_t emissions = tw_observes_symbols(scores->kind) ? (size_t)scores->symbols + 2
                             : scores->kind == TW_OBSERVED_FEATURES
                                 ? 2 * (size_t)scores->features + 1
                                 : 0;
    return (TW_EMISSION_ROWS + emissions) * (size_t)scores->states * sizeof(double);
}

#endif
