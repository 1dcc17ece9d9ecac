#include "viterbi/checks.h"

#include "primitive/call.h"
#include "primitive/types.h"
#include "viterbi/scores.h"

#define MOST_STEPS (INT64_C(1) << 40)

static tw_status check_type(tw_context *context, const char *name, tw_type type) {
    if (tw_is_float(type))
        return TW_OK;
    return TW_FAIL(context, TW_ERROR_ARGUMENT, "the type of %s must be float32 or float64", name);
}

static tw_status require(tw_context *context, const char *name, const void *array) {
    return array ? TW_OK : TW_FAIL(context, TW_ERROR_ARGUMENT, "%s are NULL", name);
}

static tw_status check_model(tw_context *context, tw_observed kind, tw_hmm *model) {
    TW_TRY(tw_check_count(context, "states", model->states, 1, TW_MAX_STATES));
    TW_TRY(check_type(context, "the model", model->type));
    TW_TRY(require(context, "the transitions", model->transitions));
    if (tw_observes_symbols(kind)) {
        TW_TRY(require(context, "the emissions", model->emissions));
        TW_TRY(tw_check_count(context, "symbols", model->symbols, 1, TW_MAX_SYMBOLS));
    } else {
        model->symbols = 0;
        model->emissions = NULL;
    }
    if (kind != TW_OBSERVED_FEATURES) {
        model->features = 0;
        model->means = model->variances = NULL;
        return TW_OK;
    }
    TW_TRY(require(context, "the means", model->means));
    TW_TRY(require(context, "the variances", model->variances));
    return tw_check_count(context, "features", model->features, 1, TW_MAX_FEATURES);
}

static tw_status check_observations(tw_context *context, const tw_observations *observations) {
    if ((unsigned)observations->kind > TW_OBSERVED_SCORES)
        return TW_FAIL(context, TW_ERROR_ARGUMENT, "there is no kind of observation %d",
                       observations->kind);
    if (!tw_observes_symbols(observations->kind))
        TW_TRY(check_type(context, "the observations", observations->type));
    TW_TRY(tw_check_count(context, "steps", observations->steps, 0, MOST_STEPS));
    TW_TRY(tw_check_count(context, "sequences", observations->sequences.count, 0, MOST_STEPS));
    if (observations->sequences.count)
        TW_TRY(require(context, "the offsets", observations->sequences.offsets));
    return observations->steps ? require(context, "the observations", observations->values) : TW_OK;
}

static tw_status check_state_size(tw_context *context, size_t size, int states) {
    if (size == 4 || size == 2 || (size == 1 && states <= 256))
        return TW_OK;
    return TW_FAIL(context, TW_ERROR_ARGUMENT,
                   "the state size must be 4, 2, or for up to 256 states 1; it is %zu for %d", size,
                   states);
}

tw_status tw_read_viterbi_call(tw_context *context, const tw_hmm *model,
                               const tw_observations *observations,
                               const tw_viterbi_options *options, const tw_viterbi_results *results,
                               tw_viterbi_call *call) {
    *call = (tw_viterbi_call){call->memory, TW_HMM_INIT, TW_OBSERVATIONS_INIT,
                              TW_VITERBI_OPTIONS_INIT, TW_VITERBI_RESULTS_INIT};
    if (!model)
        return TW_FAIL(context, TW_ERROR_ARGUMENT, "the model is NULL");
    TW_TRY(require(context, "the observations", observations));
    TW_TRY(require(context, "the results", results));
    TW_TRY(TW_READ_STRUCT(context, tw_hmm, variances, &call->model, model));
    TW_TRY(TW_READ_STRUCT(context, tw_observations, sequences, &call->observations, observations));
    TW_TRY(TW_READ_STRUCT(context, tw_viterbi_results, dead_ends, &call->results, results));
    TW_TRY(TW_READ_STRUCT(context, tw_viterbi_options, memory_budget, &call->options, options));
    if ((unsigned)call->options.grid > TW_GRID_COARSE)
        return TW_FAIL(context, TW_ERROR_ARGUMENT, "there is no grid %d", call->options.grid);
    TW_TRY(check_observations(context, &call->observations));
    TW_TRY(check_model(context, call->observations.kind, &call->model));
    if (!call->results.paths)
        call->results.state_size = call->model.states <= 256 ? 1 : 2;
    return check_state_size(context, call->results.state_size, call->model.states);
}

tw_status tw_check_viterbi_pointers(tw_context *context, const tw_viterbi_call *call) {
    tw_hmm model = call->model;
    tw_observations observed = call->observations;
    tw_viterbi_results results = call->results;
    const int64_t states = model.states;
    const int64_t steps = observed.steps;
    const int64_t sequences = observed.sequences.offsets ? observed.sequences.count : 1;
    const int size = tw_type_size(model.type);
    const int observed_size = observed.kind == TW_OBSERVED_BYTES     ? 1
                              : observed.kind == TW_OBSERVED_SYMBOLS ? 4
                                                                     : tw_type_size(observed.type);
    const int64_t columns = model.symbols ? 1 : model.features ? model.features : states;
    const tw_array all[] = {
        {"the paths", &results.paths, (int)results.state_size, steps, .output = true},
        {"the log-probabilities", &results.log_probabilities, sizeof(double), sequences,
         .output = true},
        {"the dead ends", &results.dead_ends, sizeof(int64_t), sequences, .output = true},
        {"the start scores", &model.start, size, .count = states},
        {"the transitions", &model.transitions, size, .count = states * states},
        {"the end scores", &model.end, size, .count = states},
        {"the emissions", &model.emissions, size, .count = states * model.symbols},
        {"the means", &model.means, size, .count = states * model.features},
        {"the variances", &model.variances, size, .count = states * model.features},
        {"the observations", &observed.values, observed_size, .count = steps * columns},
        tw_offsets_array(&observed.sequences)};
    /* An empty array may point anywhere. */
    tw_array used[TW_COUNT(all) + 1] = {0};
    for (int i = 0, count = 0; i < TW_COUNT(all); i++)
        if (all[i].count)
            used[count++] = all[i];
    TW_TRY(tw_check_arrays(context, used));
    return call->memory == TW_MEMORY_GPU ? tw_check_gpu_arrays(context, used) : TW_OK;
}
