#include "edit/cpu/batch.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>

#include "edit/pass.h"

/* The team for a pass over the lengths of the pairs. */
static int threads_for_lengths(tw_context *context, const tw_edit_job *job) {
    return tw_loop_threads(context, 20 * (double)job->count);
}

static void count_pairs(const tw_edit_job *job, int64_t first, int64_t end,
                        tw_edit_census *census) {
    memset(census, 0, sizeof *census);
    for (int64_t i = first; i < end && !(census->fault = tw_edit_fault(job, i)); i++) {
        tw_edit_pair pair = tw_edit_pair_at(job, i);
        tw_edit_count_pair(&census->classes[tw_edit_class(pair.m)], &pair);
    }
}

static void add_census(tw_edit_census *total, const tw_edit_census *part) {
    total->fault = TW_MAX(total->fault, part->fault);
    for (int c = 0; c < TW_EDIT_CLASSES; c++) {
        tw_edit_tally *sum = &total->classes[c];
        const tw_edit_tally *tally = &part->classes[c];
        sum->pairs += tally->pairs;
        sum->rows += tally->rows;
        sum->columns += tally->columns;
        sum->limits += tally->limits;
        sum->max_rows = TW_MAX(sum->max_rows, tally->max_rows);
        sum->max_columns = TW_MAX(sum->max_columns, tally->max_columns);
    }
}

#pragma omp declare reduction(add:tw_edit_census : add_census(&omp_out, &omp_in))

void tw_edit_cpu_census(tw_context *context, const tw_edit_job *job, tw_edit_census *census) {
    int threads = threads_for_lengths(context, job);
    if (threads == 1) {
        count_pairs(job, 0, job->count, census);
        return;
    }
    tw_edit_census total = {0};
#pragma omp parallel num_threads(threads) reduction(add : total)
    {
        int64_t share = TW_CEIL_DIV(job->count, omp_get_num_threads());
        int64_t first = share * omp_get_thread_num();
        count_pairs(job, first, TW_MIN(first + share, job->count), &total);
    }
    *census = total;
}

void tw_edit_cpu_survey(tw_context *context, tw_edit_extent extent, int symbol_size,
                        tw_edit_seen *seen) {
#define SURVEYOR(name, isa) [isa] = tw_edit_survey_##name,
    static tw_edit_surveyor *const surveyors[] = {TW_FOR_EACH_ISA(SURVEYOR)};
#undef SURVEYOR
    tw_edit_surveyor *survey = surveyors[context->isa];
    const int64_t piece = 1 << 18;
    int threads = extent.bytes > piece ? tw_loop_threads(context, 0.2 * (double)extent.bytes) : 1;
    if (threads == 1) {
        survey(extent.symbols, extent.bytes, symbol_size, seen);
        return;
    }
    uint32_t *words = seen->words;
#pragma omp parallel for num_threads(threads) reduction(| : words[:8])
    for (int64_t offset = 0; offset < extent.bytes; offset += piece) {
        tw_edit_seen here = {0};
        survey(extent.symbols + offset, TW_MIN(piece, extent.bytes - offset), symbol_size, &here);
        for (int i = 0; i < 8; i++)
            words[i] |= here.words[i];
    }
}

/* The caller frees `*order`, also after a failure. */
static tw_status order_pairs(tw_context *context, const tw_edit_job *job,
                             tw_edit_problems *problems, int64_t **order) {
    *order = malloc((size_t)job->count * sizeof **order);
    uint32_t *keys = *order ? malloc((size_t)job->count * sizeof *keys) : NULL;
    if (!keys)
        return TW_OUT_OF_MEMORY(context);
#pragma omp parallel for num_threads(threads_for_lengths(context, job))
    for (int64_t i = 0; i < job->count; i++) {
        tw_edit_pair pair = tw_edit_pair_at(job, i);
        keys[i] = tw_edit_key(&pair);
    }
    tw_status status = tw_edit_order_pairs(context, problems, keys, *order, TW_DEVICE_CPU);
    free(keys);
    return status;
}

tw_status tw_edit_cpu_pass(tw_context *context, const tw_edit_job *job,
                           const tw_edit_alphabet *alphabet, const tw_edit_census *census) {
    tw_edit_problems problems;
    tw_edit_describe(&problems, job, alphabet, census);
    int64_t *order = NULL;
    tw_status status =
        tw_edit_needs_order(&problems) ? order_pairs(context, job, &problems, &order) : TW_OK;
    if (status == TW_OK)
        status = tw_run_parts(context, &problems.parts, TW_DEVICE_CPU, job->share);
    free(order);
    return status;
}

tw_status tw_edit_cpu_batch(tw_context *context, const tw_edit_job *job, tw_edit_census *census) {
    tw_edit_seen seen = {0};
    tw_edit_cpu_survey(context, tw_edit_queries(job), job->symbol_size, &seen);
    tw_edit_cpu_survey(context, tw_edit_targets(job), job->symbol_size, &seen);
    tw_edit_alphabet alphabet = tw_edit_alphabet_of(&seen, job->symbol_size, job->iupac);

    tw_edit_job passes[2];
    int count = tw_edit_passes(job, passes);
    for (int pass = 0; pass < count; pass++) {
        if (pass > 0)
            tw_edit_cpu_census(context, &passes[pass], census);
        TW_TRY(tw_edit_pass(context, TW_DEVICE_CPU, &passes[pass], &alphabet, census));
    }
    return TW_OK;
}
