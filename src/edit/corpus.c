#include "edit/corpus.h"

#include "edit/cpu/batch.h"
#include "edit/pass.h"

static bool one_side(const tw_edit_job *job) {
    return job->queries == job->targets && job->query_bytes >= job->target_bytes;
}

static int64_t corpus_bytes(const tw_edit_job *job) {
    return job->query_bytes + (one_side(job) ? 0 : job->target_bytes);
}

double tw_edit_corpus_seconds(const tw_context *context, const tw_edit_corpus *corpus) {
    return tw_copy_seconds(context, (double)corpus_bytes(&corpus->host), 2);
}

void tw_edit_survey_corpus(tw_context *context, tw_edit_corpus *corpus) {
    const tw_edit_job *job = &corpus->host;
    corpus->seen = (tw_edit_seen){0};
    tw_edit_cpu_survey(context, (tw_edit_extent){job->queries, job->query_bytes}, job->symbol_size,
                       &corpus->seen);
    if (!one_side(job))
        tw_edit_cpu_survey(context, (tw_edit_extent){job->targets, job->target_bytes},
                           job->symbol_size, &corpus->seen);
    corpus->alphabet = tw_edit_alphabet_of(&corpus->seen, job->symbol_size, job->iupac);
}

tw_status tw_edit_place_corpus(tw_workshop *workshop, tw_edit_corpus *corpus) {
    const double began = tw_now();
    tw_edit_job *job = &corpus->job;
    corpus->workshop = workshop;
    *job = corpus->host;
    TW_TRY(tw_bring(workshop, (size_t)job->query_bytes, &job->queries));
    if (one_side(&corpus->host))
        job->targets = job->queries;
    else
        TW_TRY(tw_bring(workshop, (size_t)job->target_bytes, &job->targets));
    if (workshop->device == TW_DEVICE_CUDA)
        tw_record_copies(workshop->context, TW_TO_GPU, corpus_bytes(&corpus->host), 2, began);
    return TW_OK;
}

tw_status tw_edit_run_spans(const tw_edit_corpus *corpus, const tw_edit_job *job) {
    tw_workshop *workshop = corpus->workshop;
    tw_context *context = workshop->context;
    if (job->count == 0)
        return TW_OK;
    const int steps = tw_step_count(context);
    const tw_workshop_mark mark = tw_mark_workshop(workshop);
    tw_edit_census census;
    tw_edit_cpu_census(context, job, &census);
    tw_edit_job placed = *job;
    TW_TRY(tw_bring(workshop, (size_t)job->count * sizeof *job->spans, &placed.spans));
    TW_TRY(tw_edit_pass(context, workshop->device, &placed, &corpus->alphabet, &census));
    tw_release_since(workshop, mark);
    tw_forget_steps(context, steps);
    return TW_OK;
}
