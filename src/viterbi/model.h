/* Checking the numbers of a model, and turning them into the scores of a job. */
#ifndef TW_VITERBI_MODEL_H
#define TW_VITERBI_MODEL_H

#include "primitive/workshop.h"
#include "viterbi/job.h"

/* The two places that a call's arrays can be in. For host memory both are on the CPU. */
typedef struct tw_places {
    tw_workshop *host;
    tw_workshop *home; /* where the caller's arrays are */
} tw_places;

/* Fills in the job's model, given its grid and its observations. The table and a small
 * model's transitions end up in host memory; a large model's transitions stay where they are. */
tw_status tw_read_model(tw_places places, const tw_hmm *model, tw_viterbi_job *job);

/* Why a number is not valid. */
const char *tw_fault_of(bool logs, double number);

#endif
