/* The alignment operation: its problem, and the functions in its table of variants. */
#ifndef TW_ALIGN_VARIANTS_H
#define TW_ALIGN_VARIANTS_H

#include "align/task.h"
#include "edit/corpus.h"

typedef struct tw_align_problem {
    const tw_edit_corpus *corpus;
    const tw_align_task *tasks; /* in host memory, as are the edits */
    int64_t count;
    uint32_t *edits;
    int64_t edit_count;
    double rows, row_edits; /* the sums of m, and of m times the distance */
    int32_t max_rows, max_columns, max_distance;
} tw_align_problem;

extern const tw_operation tw_align_operation;
extern const tw_test_cases tw_align_test_cases;
extern const tw_exercises tw_align_exercises;

/* The reference's CIGAR of a task whose first edit is 0, for the caller to free. NULL if memory
 * runs out. */
char *tw_align_reference_cigar(const tw_edit_job *job, const tw_align_task *task);

tw_predictor tw_align_predict_reference, tw_align_predict_halves, tw_align_predict_cuda_halves;
tw_runner tw_align_run_reference, tw_align_run_halves;

#endif
