#include "viterbi/decoding.h"

#include <inttypes.h>

#include "failure.h"
#include "library.h"

_Static_assert(TW_MAX_STATES <= UINT16_MAX, "a path needs at most two bytes a step");

decoding decode(tw_context *context, const viterbi_arguments *arguments,
                const observations *observed, int64_t first, int64_t end) {
    const markov_model *model = observed->model;
    const int64_t *offsets = offsets_of(observed) + first;
    const int64_t count = end - first;
    decoding result = {observed,
                       first,
                       count,
                       observed->first_step + offsets[0],
                       resize(NULL, (size_t)count + 1, sizeof *offsets),
                       TW_VITERBI_RESULTS_INIT};
    for (int64_t i = 0; i <= count; i++)
        result.offsets[i] = offsets[i] - offsets[0];
    tw_observations steps = TW_OBSERVATIONS_INIT;
    steps.kind = observed->kind;
    steps.type = observed->type;
    steps.steps = result.offsets[count];
    steps.values = observed->sequences.symbols.data + (size_t)offsets[0] * step_size(observed);
    steps.sequences = (tw_segments){result.offsets, count};

    tw_viterbi_options options = arguments->decoding;
    if (options.grid == TW_GRID_AUTO && model->float32)
        options.grid = TW_GRID_COARSE;

    tw_viterbi_results *found = &result.found;
    found->state_size = model->hmm.states <= 256 ? sizeof(uint8_t) : sizeof(uint16_t);
    if (arguments->format != AS_SUMMARY || arguments->plot)
        found->paths = resize(NULL, (size_t)steps.steps, found->state_size);
    found->dead_ends = resize(NULL, (size_t)count, sizeof *found->dead_ends);
    if (arguments->format == AS_SUMMARY)
        found->log_probabilities = resize(NULL, (size_t)count, sizeof(double));

    begin_batch(context, result.first_step, steps.steps, expected_steps(observed));
    conclude(context, tw_viterbi(context, TW_MEMORY_HOST, &model->hmm, &steps, &options, found),
             &arguments->common);
    return result;
}

void free_decoding(decoding *result) {
    free(result->offsets);
    free(result->found.paths);
    free(result->found.dead_ends);
    free(result->found.log_probabilities);
}

bool report_dead_ends(FILE *messages, const decoding *result) {
    const records *batch = &result->observed->sequences;
    bool complete = true;
    for (int64_t i = 0; i < result->count; i++) {
        if (has_path(result, i))
            continue;
        complete = false;
        size_t length;
        const char *name = records_name(batch, result->first + i, &length);
        const int64_t step = result->found.dead_ends[i];
        const bool at_end = step == result->offsets[i + 1] - result->offsets[i];
        fprintf(messages, "truewarp: %s: no path for sequence '%.*s': %s step %" PRId64 "%s\n",
                batch->source, (int)length, name,
                at_end ? "endprob forbids every state that is possible at its last,"
                       : "every state is impossible at",
                step - at_end,
                result->observed->model->hmm.means && !at_end
                    ? " (a log density of -1e9 or below counts as impossible: are the features far "
                      "from every mean?)"
                    : "");
    }
    return complete;
}
