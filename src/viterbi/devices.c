/* A portion is some whole sequences. If even one is too long for the GPU, it stays on the host, and
 * only the pieces at work are shuttled there. */
#include "viterbi/devices.h"

#include "tune/portions.h"
#include "viterbi/variants.h"

enum { COPIES = 3 };

static tw_parts parts_of(const tw_viterbi_job *job) {
    return (tw_parts){&tw_viterbi_operation, job->longest > 0, job, 0};
}

static tw_status run_variant(tw_context *context, const tw_viterbi_job *job, tw_device device,
                             double share) {
    for (int64_t sequence = 0; sequence < job->count; sequence++)
        job->dead_ends[sequence] = tw_length(job, sequence) ? TW_UNDECIDED : TW_HAS_PATH;
    const tw_parts parts = parts_of(job);
    const tw_status status = tw_run_parts(context, &parts, device, share);
    if (status == TW_ERROR_LIMIT && job->room < job->budget)
        return TW_FAIL(context, TW_ERROR_MEMORY,
                       "out of GPU memory: the model leaves only %.0f bytes for the trellis",
                       job->room);
    if (status == TW_ERROR_LIMIT)
        tw_set_message(context, "the job is too large for this device in a budget of %.0f bytes",
                       job->budget);
    return status;
}

static tw_status run_in_room(tw_context *context, tw_viterbi_job *there, double share) {
    there->room = (double)tw_gpu_room(context);
    return run_variant(context, there, TW_DEVICE_CUDA, share);
}

tw_status tw_decode_on_gpu(tw_workshop *gpu, const tw_viterbi_job *job) {
    tw_viterbi_job there = *job;
    tw_scores *scores = &there.scores;
    TW_TRY(tw_bring(gpu, tw_table_bytes(scores), &scores->table));
    if (scores->states <= TW_SMALL_MODEL)
        TW_TRY(tw_bring(gpu, tw_transition_bytes(scores), &scores->transitions.values));
    return run_in_room(gpu->context, &there, 1);
}

static tw_status copy_and_run(tw_workshop *gpu, const tw_viterbi_job *job, double share) {
    tw_context *context = gpu->context;
    tw_viterbi_job there = *job;
    tw_scores *scores = &there.scores;
    double began = tw_now();
    TW_TRY(tw_bring(gpu, tw_table_bytes(scores), &scores->table));
    TW_TRY(tw_bring(gpu, tw_transition_bytes(scores), &scores->transitions.values));
    there.shuttles = tw_observed_bytes(job) + tw_path_bytes(job) > tw_gpu_room(context) / 2;
    if (there.shuttles)
        return run_in_room(context, &there, share);
    TW_TRY(tw_bring(gpu, tw_observed_bytes(job), &scores->observed.values));
    TW_TRY(tw_take(gpu, tw_path_bytes(job), &there.paths.states));
    tw_record_copies(context, TW_TO_GPU,
                     (int64_t)(tw_observed_bytes(job) + tw_transition_bytes(scores)), COPIES,
                     began);
    TW_TRY(run_in_room(context, &there, share));
    began = tw_now();
    TW_TRY(tw_fetch(gpu, job->paths.states, there.paths.states, tw_path_bytes(job)));
    tw_record_copies(context, TW_FROM_GPU, (int64_t)tw_path_bytes(job), COPIES, began);
    return TW_OK;
}

/* The trellis should have as much as the steps. */
static double bytes_of_sequences(const void *untyped, int64_t first, int64_t end) {
    const tw_viterbi_job *job = untyped;
    const double step = (double)tw_step_bytes(&job->scores) + job->paths.state_size;
    return (double)(tw_table_bytes(&job->scores) + tw_transition_bytes(&job->scores)) +
           2 * step * (double)(job->offsets[end] - job->offsets[first]);
}

static tw_status decode_in(tw_workshop *workshop, tw_viterbi_job job, const tw_portion *portion) {
    const int64_t *given = job.offsets + portion->first;
    if (portion->end - portion->first < job.count) {
        int64_t *offsets;
        job.count = portion->end - portion->first;
        TW_TRY(tw_take_host(workshop, (size_t)(job.count + 1) * sizeof *offsets, &offsets));
        job.offsets = offsets;
        job.longest = offsets[0] = 0;
        for (int64_t sequence = 0; sequence < job.count; sequence++) {
            offsets[sequence + 1] = given[sequence + 1] - *given;
            job.longest = TW_MAX(job.longest, tw_length(&job, sequence));
        }
        job.scores.observed.values =
            tw_past(job.scores.observed.values, *given * (int64_t)tw_step_bytes(&job.scores));
        job.paths.states = tw_past(job.paths.states, *given * job.paths.state_size);
        job.dead_ends += portion->first;
        job.log_probabilities += portion->first;
    }
    return portion->device == TW_DEVICE_CUDA
               ? copy_and_run(workshop, &job, portion->share)
               : run_variant(workshop->context, &job, TW_DEVICE_CPU, portion->share);
}

static tw_status decode_sequences(void *job, tw_portion *portion) {
    tw_workshop workshop;
    TW_TRY(tw_open_workshop(portion->context, portion->device, TW_MEMORY_HOST, &workshop));
    return tw_close_workshop(&workshop, decode_in(&workshop, *(tw_viterbi_job *)job, portion));
}

tw_status tw_decode_from_host(tw_context *context, const tw_viterbi_job *job) {
    const tw_parts parts = parts_of(job);
    const size_t moved =
        tw_observed_bytes(job) + tw_transition_bytes(&job->scores) + tw_path_bytes(job);
    tw_device device;
    TW_TRY(tw_choose_device(context, &parts, TW_MEMORY_HOST,
                            tw_copy_seconds(context, (double)moved, COPIES), &device));
    const tw_portions portions = {parts.operation, (void *)job, job->count, bytes_of_sequences,
                                  decode_sequences};
    return tw_run_portions(context, &portions, &device, 1);
}
