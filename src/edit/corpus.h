/* Strings that stay on a device while another operation has edit distance run on spans of them. */
#ifndef TW_EDIT_CORPUS_H
#define TW_EDIT_CORPUS_H

#include "edit/alphabet.h"
#include "edit/job.h"
#include "primitive/workshop.h"

typedef struct tw_edit_corpus {
    tw_workshop *workshop;
    /* Jobs with only the symbols, their extents and the rule: in host memory, and in the device's.
     */
    tw_edit_job host, job;
    tw_edit_seen seen;
    tw_edit_alphabet alphabet;
} tw_edit_corpus;

/* Finds the alphabet of the corpus's host job. */
void tw_edit_survey_corpus(tw_context *context, tw_edit_corpus *corpus);

/* Gives the corpus its device. */
tw_status tw_edit_place_corpus(tw_workshop *workshop, tw_edit_corpus *corpus);

/* The predicted seconds of doing so on the GPU. */
double tw_edit_corpus_seconds(const tw_context *context, const tw_edit_corpus *corpus);

/* `job` is the corpus's, with spans in host memory and outputs in the device's. It leaves no steps.
 */
tw_status tw_edit_run_spans(const tw_edit_corpus *corpus, const tw_edit_job *job);

#endif
