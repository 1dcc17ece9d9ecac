/* The operation of counting pairs, whose problem is a tw_pairs_job, and its variants. */
#ifndef TW_PAIRS_VARIANTS_H
#define TW_PAIRS_VARIANTS_H

#include "pairs/job.h"
#include "pairs/meeting.h"
#include "tune/variant.h"

extern const tw_operation tw_pairs_operation;
extern const tw_test_cases tw_pairs_test_cases;
extern const tw_exercises tw_pairs_exercises;

tw_predictor tw_pairs_predict_reference, tw_pairs_predict_cpu_rings, tw_pairs_predict_cpu_lookup,
    tw_pairs_predict_cpu_chords, tw_pairs_predict_gpu_rings, tw_pairs_predict_gpu_lookup;
tw_runner tw_pairs_run_reference, tw_pairs_run_cpu_rings, tw_pairs_run_cpu_lookup,
    tw_pairs_run_cpu_chords, tw_pairs_run_gpu_rings, tw_pairs_run_gpu_lookup;

/* A pass for all the edges that may have pairs below them. Its edges and ledger are the host's. */
static inline tw_pass tw_pass_of(const tw_pairs_job *job) {
    return (tw_pass){job->sides[0].tree, tw_second_side(job)->tree, job->same,
                     job->edges,         tw_open_edges(job),        job->ledger};
}

#endif
