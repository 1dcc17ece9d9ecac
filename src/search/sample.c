/* A sieve makes related reads cheap, and leaves the others as dear as ever. Where the choice of the
 * device may hang on that, the first few queries are sought beforehand. */
#include "search/variants.h"

enum { SAMPLED_QUERIES = 32 };

static tw_cost cpu_cost(const tw_search_problem *problem) {
    return tw_best_plan_among(problem->job->context, &tw_search_operation,
                              tw_search_operation.variant_count, TW_DEVICE_CPU, problem)
        .cost;
}

static bool has_stake(const tw_search_job *job) {
    const tw_context *context = job->context;
    if (!tw_search_lists_ends(&job->sink) || !tw_search_is_ranked(&job->sink) ||
        job->options.query_count < 10 * SAMPLED_QUERIES || job->memory != TW_MEMORY_HOST ||
        !tw_may_start_gpu(context, &tw_search_operation))
        return false;
    const double if_unrelated = tw_search_plan_unsieved(&job->whole, TW_DEVICE_CPU).cost.seconds;
    return if_unrelated > tw_machine_of(context).gpu.start_seconds;
}

static int count_hits(void *count, const tw_hits *hits) {
    *(int64_t *)count += hits->count;
    return 0;
}

tw_status tw_search_sample_queries(tw_search_job *job) {
    if (!has_stake(job))
        return TW_OK;
    tw_context *context = job->context;
    int64_t found = 0;
    tw_search_job sample = *job;
    sample.options.query_count = SAMPLED_QUERIES;
    sample.options.limit = TW_MIN(job->options.limit, (int64_t)job->whole.rows / 12);
    sample.options.cigars = sample.sink.best = false;
    sample.sink.top = 1;
    sample.callback = count_hits;
    sample.user = &found;
    sample.whole.job = &sample;
    sample.whole.count = SAMPLED_QUERIES * tw_search_strands(job);
    sample.whole.bound = sample.whole.max_bound = (int32_t)sample.options.limit;
    const tw_cost predicted = cpu_cost(&sample.whole);
    if (predicted.seconds > cpu_cost(&job->whole).seconds / 10)
        return TW_OK;

    const double began = tw_now();
    const int steps = tw_step_count(context);
    const tw_progress_callback callback = context->progress.callback;
    context->progress.callback = NULL;
    sample.standing = &(tw_search_standing){job->options.first_query, 0};
    const tw_status status = tw_search_run_on(sample, TW_DEVICE_CPU, TW_MEMORY_HOST);
    context->progress.callback = callback;
    tw_progress_start(&context->progress);
    tw_forget_steps(context, steps);
    tw_record_step(context, "seek a sample of the queries", TW_DEVICE_CPU, 0, predicted, began);
    job->related *= ((double)found + 0.5) / (SAMPLED_QUERIES + 0.5);
    return status;
}
