/* The entry point: check the call, read the model, decode on the chosen device, and give the
 * reference whatever that left undecided. */
#include <inttypes.h>

#include "primitive/call.h"
#include "viterbi/checks.h"
#include "viterbi/dead_ends.h"
#include "viterbi/devices.h"
#include "viterbi/model.h"
#include "viterbi/variants.h"

static const double default_budget = 0x1p31;

static tw_status read_sequences(tw_places places, const tw_observations *observations,
                                tw_viterbi_job *job) {
    tw_segments sequences = observations->sequences;
    if (sequences.offsets) {
        TW_TRY(tw_bring_home(places.home, (size_t)(sequences.count + 1) * sizeof(int64_t),
                             &sequences.offsets));
    } else {
        int64_t *whole;
        TW_TRY(tw_take_zeros(places.host, 2 * sizeof *whole, &whole));
        whole[1] = observations->steps;
        sequences = (tw_segments){whole, 1};
    }
    job->offsets = sequences.offsets;
    job->count = sequences.count;
    TW_TRY(
        tw_check_segments(places.host->context, TW_MEMORY_HOST, observations->steps, &sequences));
    TW_TRY(tw_take(places.host, (size_t)job->count * sizeof(int64_t), &job->dead_ends));
    TW_TRY(
        tw_take_zeros(places.host, (size_t)job->count * sizeof(double), &job->log_probabilities));
    for (int64_t sequence = 0; sequence < job->count; sequence++)
        job->longest = TW_MAX(job->longest, tw_length(job, sequence));
    return TW_OK;
}

static tw_status describe(tw_places places, const tw_viterbi_call *call, tw_viterbi_job *job) {
    const tw_observed kind = call->observations.kind;
    const bool single = call->observations.type == TW_FLOAT32;
    const bool has_single_scores =
        call->model.type == TW_FLOAT32 || (single && kind >= TW_OBSERVED_LIKELIHOODS);
    const tw_viterbi_options *options = &call->options;
    *job = (tw_viterbi_job){
        .scores = {.kind = kind,
                   .observed = {call->observations.values, single, kind == TW_OBSERVED_SCORES}},
        .paths = {call->results.paths, (int)call->results.state_size},
        .room = INFINITY,
        .coarse = options->grid ? options->grid == TW_GRID_COARSE : has_single_scores,
        .budget = options->memory_budget ? (double)options->memory_budget : default_budget};
    job->scores.scale = job->coarse ? 0x1p20 : 0x1p32;
    TW_TRY(read_sequences(places, &call->observations, job));
    TW_TRY(tw_read_model(places, &call->model, job));
    return job->paths.states ? TW_OK : tw_take(places.home, tw_path_bytes(job), &job->paths.states);
}

static tw_status decide_on_host(tw_context *context, const tw_viterbi_job *job) {
    TW_TRY(tw_find_dead_ends(context, job));
    for (int64_t sequence = 0; sequence < job->count; sequence++)
        if (job->dead_ends[sequence] == TW_UNDECIDED)
            return tw_run_inner(context, &tw_viterbi_reference, job, TW_DEVICE_CPU);
    return TW_OK;
}

/* The host gets the stretch of steps that holds all the undecided sequences. */
static tw_status decide_the_rest(tw_places places, const tw_viterbi_job *job) {
    int64_t first = 0;
    int64_t end = job->count;
    while (first < end && job->dead_ends[first] != TW_UNDECIDED)
        first++;
    while (first < end && job->dead_ends[end - 1] != TW_UNDECIDED)
        end--;
    if (first == end)
        return TW_OK;
    tw_context *context = places.host->context;
    if (places.home->device == TW_DEVICE_CPU)
        return decide_on_host(context, job);

    const int64_t skipped = job->offsets[first];
    int64_t *offsets;
    TW_TRY(tw_take(places.host, (size_t)(end + 1) * sizeof *offsets, &offsets));
    for (int64_t sequence = 0; sequence <= end; sequence++)
        offsets[sequence] = TW_MAX(job->offsets[sequence] - skipped, 0);
    tw_viterbi_job rest = *job;
    tw_scores *scores = &rest.scores;
    void *paths = (char *)job->paths.states + skipped * job->paths.state_size;
    rest.offsets = offsets;
    rest.count = end;
    rest.paths.states = paths;
    scores->observed.values =
        (const char *)scores->observed.values + (size_t)skipped * tw_step_bytes(scores);
    TW_TRY(tw_bring_home(places.home, tw_observed_bytes(&rest), &scores->observed.values));
    TW_TRY(tw_bring_home(places.home, tw_path_bytes(&rest), &rest.paths.states));
    if (scores->states > TW_SMALL_MODEL)
        TW_TRY(
            tw_bring_home(places.home, tw_transition_bytes(scores), &scores->transitions.values));
    TW_TRY(decide_on_host(context, &rest));
    return tw_send(places.home, paths, rest.paths.states, tw_path_bytes(&rest));
}

static tw_status report(tw_workshop *home, const tw_viterbi_job *job,
                        const tw_viterbi_results *results) {
    const size_t count = (size_t)job->count;
    if (results->log_probabilities)
        TW_TRY(tw_send(home, results->log_probabilities, job->log_probabilities,
                       count * sizeof(double)));
    if (results->dead_ends)
        TW_TRY(tw_send(home, results->dead_ends, job->dead_ends, count * sizeof(int64_t)));
    for (int64_t sequence = 0; sequence < job->count; sequence++) {
        const int64_t step = job->dead_ends[sequence];
        if (step != TW_HAS_PATH)
            return TW_FAIL(home->context, TW_NO_PATH,
                           "no path for sequence %" PRId64 ": %s at step %" PRId64, sequence,
                           step < tw_length(job, sequence) ? "every state is forbidden"
                                                           : "no state that it reaches may end it,",
                           step);
    }
    return TW_OK;
}

static tw_status decode(tw_places places, const tw_viterbi_call *call) {
    tw_context *context = places.host->context;
    tw_viterbi_job job;
    TW_TRY(tw_check_viterbi_pointers(context, call));
    TW_TRY(describe(places, call, &job));
    TW_TRY(call->memory == TW_MEMORY_GPU ? tw_decode_on_gpu(places.home, &job)
                                         : tw_decode_from_host(context, &job));
    TW_TRY(decide_the_rest(places, &job));
    return report(places.home, &job, &call->results);
}

tw_status tw_viterbi(tw_context *context, tw_memory memory, const tw_hmm *model,
                     const tw_observations *observations, const tw_viterbi_options *options,
                     const tw_viterbi_results *results) {
    TW_TRY(tw_begin_computation(context, memory));
    tw_viterbi_call call = {.memory = memory};
    TW_TRY(tw_read_viterbi_call(context, model, observations, options, results, &call));
    tw_workshop host = tw_host_workshop(context);
    tw_workshop home;
    TW_TRY(tw_open_callers_workshop(context, &tw_viterbi_operation, memory, &home));
    const tw_status status = decode((tw_places){&host, &home}, &call);
    return tw_close_workshop(&host, tw_close_workshop(&home, status));
}
