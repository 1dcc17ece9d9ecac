#include "edit/gpu/batch.h"

#include "cuda/gpu.h"
#include "edit/gpu/arguments.h"
#include "edit/pass.h"
#include "primitive/workshop.h"

extern const tw_gpu_image tw_image_edit_survey;

static int64_t input_bytes(const tw_edit_job *job) {
    return tw_edit_queries(job).bytes + tw_edit_targets(job).bytes +
           (job->count + tw_edit_target_count(job) + 2) * (int64_t)sizeof(int64_t);
}

static int output_arrays(const tw_edit_job *job) {
    return 1 + (job->starts != NULL) + (job->ends != NULL);
}

static int64_t output_bytes(const tw_edit_job *job) {
    return output_arrays(job) * job->count * (int64_t)sizeof(int64_t);
}

static tw_cost survey_cost(const tw_context *context, int64_t bytes, int launches) {
    tw_gpu_model gpu = tw_machine_of(context).gpu;
    double launching = launches * gpu.launch_seconds;
    double reading = (double)bytes / gpu.memory_bytes_per_second;
    return (tw_cost){launching + reading, launching > reading ? "launch" : "bandwidth", 0};
}

double tw_edit_gpu_overhead(const tw_context *context, const tw_edit_job *job) {
    const double bytes = (double)(input_bytes(job) + output_bytes(job));
    return tw_copy_seconds(context, bytes, 4 + output_arrays(job)) +
           survey_cost(context, input_bytes(job), 3).seconds;
}

double tw_edit_gpu_bytes(const tw_edit_job *job) {
    /* The survey and a sort's counters; the order of the pairs; and a wavefront's edges. */
    const int64_t scratch = (1 << 15) + 48 * job->count + tw_edit_targets(job).bytes / 2;
    return (double)(input_bytes(job) + output_bytes(job) + scratch);
}

/* Launches a kernel of survey.cu, whose threads stride over any number of `items`. */
static tw_status launch_helper(tw_context *context, const char *name, int64_t items,
                               const void *arguments) {
    int64_t enough = 8 * (int64_t)tw_gpu_describe(context)->multiprocessors;
    tw_gpu_kernel kernel = {&tw_image_edit_survey, name, TW_EDIT_HELPER_BLOCK, 0};
    return tw_gpu_launch(context, &kernel, TW_MIN(TW_CEIL_DIV(items, kernel.threads), enough),
                         arguments);
}

/* The job has at most `most_bytes` of symbols. Its second pass has the first one's alphabet. */
static tw_status take_survey(tw_context *context, const tw_edit_job *job, int64_t most_bytes,
                             tw_edit_survey *survey) {
    double began = tw_now();
    tw_edit_survey_arguments arguments = {*job, NULL};
    TW_TRY(tw_gpu_scratch(context, sizeof *survey, &arguments.survey));
    TW_TRY(tw_gpu_zero(context, arguments.survey, sizeof *survey));
    TW_TRY(launch_helper(context, "take_census", job->count, &arguments));
    if (!job->backward)
        TW_TRY(launch_helper(context, "find_alphabet", most_bytes / 64 + 1, &arguments));
    TW_TRY(tw_gpu_copy_out(context, survey, arguments.survey, sizeof *survey));
    TW_TRY(tw_edit_check_census(context, job, &survey->census));
    if ((!job->queries && survey->query_bytes) || (!job->targets && survey->target_bytes))
        return TW_FAIL(context, TW_ERROR_ARGUMENT, "the symbols are NULL");
    int64_t bytes = survey->query_bytes + survey->target_bytes + 16 * job->count;
    tw_record_step(context, "survey", TW_DEVICE_CUDA, bytes, survey_cost(context, bytes, 3), began);
    return TW_OK;
}

static tw_status order_pairs(tw_context *context, const tw_edit_job *job,
                             tw_edit_problems *problems) {
    int64_t *order = NULL;
    TW_TRY(tw_gpu_scratch(context, (size_t)job->count * sizeof *order, &order));
    int mark = tw_gpu_scratch_mark(context);
    tw_edit_key_arguments arguments = {*job, NULL};
    TW_TRY(tw_gpu_scratch(context, (size_t)job->count * sizeof *arguments.keys, &arguments.keys));
    TW_TRY(launch_helper(context, "write_keys", job->count, &arguments));
    TW_TRY(tw_edit_order_pairs(context, problems, arguments.keys, order, TW_DEVICE_CUDA));
    tw_gpu_scratch_release(context, mark);
    return TW_OK;
}

tw_status tw_edit_gpu_pass(tw_context *context, const tw_edit_job *job,
                           const tw_edit_alphabet *alphabet, const tw_edit_census *census) {
    tw_edit_problems problems;
    tw_edit_describe(&problems, job, alphabet, census);
    if (tw_edit_needs_order(&problems))
        TW_TRY(order_pairs(context, job, &problems));
    return tw_run_parts(context, &problems.parts, TW_DEVICE_CUDA, job->share);
}

static tw_status run_passes(tw_context *context, const tw_edit_job *job, int64_t most_bytes) {
    tw_edit_job passes[2];
    int count = tw_edit_passes(job, passes);
    tw_edit_alphabet alphabet;
    for (int pass = 0; pass < count; pass++) {
        int mark = tw_gpu_scratch_mark(context);
        tw_edit_survey survey;
        TW_TRY(take_survey(context, &passes[pass], most_bytes, &survey));
        if (pass == 0)
            alphabet = tw_edit_alphabet_of(&survey.seen, job->symbol_size, job->iupac);
        TW_TRY(tw_edit_pass(context, TW_DEVICE_CUDA, &passes[pass], &alphabet, &survey.census));
        tw_gpu_scratch_release(context, mark);
    }
    return TW_OK;
}

/* Copies one side's strings, and points `symbols` and `offsets` at the copies. */
static tw_status send_strings(tw_context *context, const uint8_t **symbols, const int64_t **offsets,
                              int64_t count, int32_t symbol_size) {
    tw_edit_extent extent = tw_edit_extent_of(*symbols, *offsets, count, symbol_size);
    size_t offset_bytes = (size_t)(count + 1) * sizeof **offsets;
    uint8_t *gpu_symbols = NULL;
    int64_t *gpu_offsets = NULL;
    TW_TRY(tw_gpu_scratch(context, (size_t)extent.bytes, &gpu_symbols));
    TW_TRY(tw_gpu_scratch(context, offset_bytes, &gpu_offsets));
    TW_TRY(tw_gpu_copy_in(context, gpu_symbols, extent.symbols, (size_t)extent.bytes));
    TW_TRY(tw_gpu_copy_in(context, gpu_offsets, *offsets, offset_bytes));
    *symbols = gpu_symbols - (*offsets)[0] * symbol_size; /* what comes before was not copied */
    *offsets = gpu_offsets;
    return TW_OK;
}

static tw_status run_from_host(tw_context *context, const tw_edit_job *job) {
    tw_edit_job copy = *job;
    double began = tw_now();
    TW_TRY(send_strings(context, &copy.queries, &copy.query_offsets, job->count, job->symbol_size));
    TW_TRY(send_strings(context, &copy.targets, &copy.target_offsets, tw_edit_target_count(job),
                        job->symbol_size));
    tw_record_copies(context, TW_TO_GPU, input_bytes(job), 4, began);

    int64_t *const host[] = {job->distances, job->starts, job->ends};
    int64_t **gpu[] = {&copy.distances, &copy.starts, &copy.ends};
    size_t bytes = (size_t)job->count * sizeof(int64_t);
    for (int i = 0; i < TW_COUNT(host); i++)
        if (host[i])
            TW_TRY(tw_gpu_scratch(context, bytes, gpu[i]));
    TW_TRY(run_passes(context, &copy, input_bytes(job)));

    began = tw_now();
    for (int i = 0; i < TW_COUNT(host); i++)
        if (host[i])
            TW_TRY(tw_gpu_copy_out(context, host[i], *gpu[i], bytes));
    tw_record_copies(context, TW_FROM_GPU, output_bytes(job), output_arrays(job), began);
    return TW_OK;
}

static tw_status run_in_place(tw_context *context, const tw_edit_job *job) {
    const struct {
        const char *name;
        const void *pointer;
    } arrays[] = {{"the queries' symbols", job->queries},
                  {"the queries' offsets", job->query_offsets},
                  {"the targets' symbols", job->targets},
                  {"the targets' offsets", job->target_offsets},
                  {"the distances", job->distances},
                  {"the starts", job->starts},
                  {"the ends", job->ends}};
    for (int i = 0; i < TW_COUNT(arrays); i++)
        if (arrays[i].pointer)
            TW_TRY(tw_gpu_check_pointer(context, arrays[i].name, arrays[i].pointer));
    TW_TRY(run_passes(context, job, INT64_MAX));
    return tw_gpu_wait(context);
}

tw_status tw_edit_gpu_batch(tw_context *context, const tw_edit_job *job, tw_memory memory) {
    TW_TRY(tw_gpu_begin(context, memory));
    return tw_gpu_end(context, memory == TW_MEMORY_HOST ? run_from_host(context, job)
                                                        : run_in_place(context, job));
}
