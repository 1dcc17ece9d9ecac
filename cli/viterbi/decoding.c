#include "viterbi/decoding.h"

#include <inttypes.h>

#include "failure.h"
#include "library.h"

_Static_assert(TW_MAX_STATES <= UINT16_MAX, "a path needs at most two bytes a step");

decoding decode(tw_context *context, const viterbi_arguments *arguments, const markov_model *model,
                const observations *observed) {
    const records *all = &observed->sequences;
    decoding result = {model, all, offsets_of(observed), TW_VITERBI_RESULTS_INIT};
    tw_observations steps = TW_OBSERVATIONS_INIT;
    steps.kind = observed->kind;
    steps.type = observed->type;
    steps.steps = result.offsets[all->count];
    steps.values = all->symbols.data;
    steps.sequences = (tw_segments){result.offsets, all->count};

    tw_viterbi_options options = arguments->decoding;
    if (options.grid == TW_GRID_AUTO && model->float32)
        options.grid = TW_GRID_COARSE;

    tw_viterbi_results *found = &result.found;
    found->state_size = model->hmm.states <= 256 ? sizeof(uint8_t) : sizeof(uint16_t);
    if (arguments->format != AS_SUMMARY || arguments->plot)
        found->paths = resize(NULL, (size_t)steps.steps, found->state_size);
    found->dead_ends = resize(NULL, (size_t)all->count, sizeof *found->dead_ends);
    if (arguments->format == AS_SUMMARY)
        found->log_probabilities = resize(NULL, (size_t)all->count, sizeof(double));

    conclude(context, tw_viterbi(context, TW_MEMORY_HOST, &model->hmm, &steps, &options, found),
             &arguments->common);
    return result;
}

void free_decoding(decoding *result) {
    free(result->found.paths);
    free(result->found.dead_ends);
    free(result->found.log_probabilities);
}

bool report_dead_ends(const decoding *result) {
    bool complete = true;
    for (int64_t i = 0; i < result->sequences->count; i++) {
        if (has_path(result, i))
            continue;
        complete = false;
        size_t length;
        const char *name = records_name(result->sequences, i, &length);
        const int64_t step = result->found.dead_ends[i];
        const bool at_end = step == result->offsets[i + 1] - result->offsets[i];
        fprintf(stderr, "truewarp: %s: no path for sequence '%.*s': %s step %" PRId64 "%s\n",
                result->sequences->source, (int)length, name,
                at_end ? "endprob forbids every state that is possible at its last,"
                       : "every state is impossible at",
                step - at_end,
                result->model->hmm.means && !at_end
                    ? " (a log density of -1e9 or below counts as impossible: are the features far "
                      "from every mean?)"
                    : "");
    }
    return complete;
}
