/* Viterbi decoding. */
#include "native.h"

/* Returns None, or the message that names a sequence without a path. */
static PyObject *py_viterbi(PyObject *module, PyObject *arguments) {
    binding *bound;
    tw_hmm model = TW_HMM_INIT;
    tw_observations seen = TW_OBSERVATIONS_INIT;
    tw_viterbi_options options = TW_VITERBI_OPTIONS_INIT;
    tw_viterbi_results results = TW_VITERBI_RESULTS_INIT;
    if (!PyArg_ParseTuple(
            arguments, "O&iipO&O&O&iO&iO&O&iiLO&O&LiKO&nO&O&", to_binding, &bound, &model.states,
            &model.type, &model.logs, ADDRESS(model.start), ADDRESS(model.transitions),
            ADDRESS(model.end), &model.symbols, ADDRESS(model.emissions), &model.features,
            ADDRESS(model.means), ADDRESS(model.variances), &seen.kind, &seen.type, &seen.steps,
            ADDRESS(seen.values), ADDRESS(seen.sequences.offsets), &seen.sequences.count,
            &options.grid, &options.memory_budget, ADDRESS(results.paths), &results.state_size,
            ADDRESS(results.log_probabilities), ADDRESS(results.dead_ends)))
        return NULL;
    release_gil(bound);
    const tw_status status =
        tw_viterbi(bound->context, bound->memory, &model, &seen, &options, &results);
    if (!conclude(bound, status))
        return NULL;
    return Py_BuildValue("z", status == TW_NO_PATH ? tw_message(bound->context) : NULL);
}

PyMethodDef viterbi_functions[] = {FUNCTION(viterbi), {0}};
