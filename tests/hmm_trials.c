#include "hmm_trials.h"

#include <stdio.h>

#include "support.h"

bool on_gpu(void) {
    return tw_get_info(context)->gpu_name;
}

bool decodes(const char *variant, tw_memory memory, const tw_hmm_sample *sample, uint64_t budget) {
    const tw_hmm_trial how = {memory, .memory_budget = budget, .state_size = 4};
    assert_ok(tw_force_variant(context, "viterbi", variant));
    const tw_status status = tw_try_hmm_sample(context, sample, how);
    const bool excused = (status == TW_ERROR_UNSUPPORTED && variant) ||
                         (status == TW_ERROR_LIMIT && budget && on_gpu());
    if (status != TW_OK && !excused)
        fail_msg("%s, %d states, %ld steps in %ld sequences, memory %d, budget %lu: %s",
                 variant ? variant : "as planned", sample->model.states, sample->observations.steps,
                 tw_sample_sequences(sample), memory, budget, tw_message(context));
    return status == TW_OK;
}

int count_decodings(const tw_hmm_sample *sample, uint64_t budget) {
    const bool is_long = sample->observations.steps >= LONG * tw_sample_sequences(sample);
    const tw_memory memory = on_gpu() ? TW_MEMORY_GPU : TW_MEMORY_HOST;
    int taken = decodes(NULL, memory, sample, budget);
    int turn = 0;
    for (const char *name; (name = force_next_variant("viterbi", &turn));) {
        const bool stepwise = strcmp(name, "cuda-product") == 0 || strcmp(name, "cuda-global") == 0;
        if (strcmp(name, "reference") == 0 ? !budget : is_long && stepwise)
            continue;
        taken += decodes(name, TW_MEMORY_HOST, sample, budget);
        char setting[100];
        snprintf(setting, sizeof setting, "%s:piece=%d%s", name, is_long ? 256 : 16,
                 on_gpu() ? "" : ",threads=2");
        if (strcmp(name, "reference") != 0)
            taken += decodes(setting, memory, sample, budget);
    }
    return taken;
}

void assert_everywhere(const tw_hmm_sample *sample) {
    assert_true(count_decodings(sample, 0) > 0);
}
