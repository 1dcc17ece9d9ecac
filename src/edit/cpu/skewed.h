/* Global pairs whose text is many times as long as their pattern. No band would narrow them. */
#ifndef TW_EDIT_CPU_SKEWED_H
#define TW_EDIT_CPU_SKEWED_H

#include "edit/job.h"

/* The columns for each row from which a pair is skewed. */
enum { TW_EDIT_SKEW = 32 };

/* By how much the distance exceeds the difference of the lengths, or -1 if that is much. */
int32_t tw_edit_excess(const tw_edit_job *job, const tw_edit_pair *pair);

/* tw_edit_pair_at, but most skewed pairs come settled. */
static inline tw_edit_pair tw_edit_take_pair(const tw_edit_job *job, int64_t index) {
    const tw_edit_pair pair = tw_edit_pair_at(job, index);
    if (pair.n / TW_EDIT_SKEW <= pair.m || job->mode != TW_EDIT_GLOBAL || job->margins ||
        job->iupac)
        return pair;
    const tw_edit_pair skewed = pair; /* so that the usual pair can stay in registers */
    const int32_t excess = tw_edit_excess(job, &skewed);
    return excess < 0 ? pair : (tw_edit_pair){.limit = pair.limit, .settled = pair.goal + excess};
}

#endif
