/* Looking inside, tuning and the self-test. */
#include "native.h"

static const char *device_name(tw_device device) {
    return device == TW_DEVICE_CUDA ? "cuda" : "cpu";
}

static PyObject *path_or_none(const char *path) {
    return path ? PyUnicode_DecodeFSDefault(path) : Py_NewRef(Py_None);
}

static PyObject *py_info(PyObject *module, PyObject *arguments) {
    binding *bound;
    if (!PyArg_ParseTuple(arguments, "O&", to_binding, &bound))
        return NULL;
    release_gil(bound);
    const tw_info *info = tw_get_info(bound->context);
    take_gil(bound);
    return Py_BuildValue("siszzKNN", info->instruction_set, info->threads, info->gpu_architectures,
                         info->gpu_name, info->gpu_problem, (unsigned long long)info->gpu_bytes,
                         path_or_none(info->cpu_profile), path_or_none(info->gpu_profile));
}

static PyObject *py_steps(PyObject *module, PyObject *arguments) {
    binding *bound;
    if (!PyArg_ParseTuple(arguments, "O&", to_binding, &bound))
        return NULL;
    PyObject *steps = PyList_New(0);
    const tw_step *step;
    for (int i = 0; steps && (step = tw_get_step(bound->context, i)); i++)
        if (!append_new(steps,
                        Py_BuildValue("ssssdd", step->name, step->work, device_name(step->device),
                                      step->bound, step->predicted_seconds, step->seconds)))
            Py_CLEAR(steps);
    return steps;
}

static PyObject *py_tune(PyObject *module, PyObject *arguments) {
    binding *bound;
    tw_tune_options options = TW_TUNE_OPTIONS_INIT;
    return none_if(PyArg_ParseTuple(arguments, "O&pd", to_binding, &bound, &options.thorough,
                                    &options.seconds) &&
                   RUN(bound, tw_tune(bound->context, &options)));
}

typedef struct {
    binding *bound;
    PyObject *list;
} verdicts;

static void note_verdict(void *user, const tw_variant_info *variant, tw_verdict verdict, int checks,
                         const char *detail) {
    static const char *const words[] = {"passed", "failed", "skipped"};
    const verdicts *all = user;
    take_gil(all->bound);
    if (!PyErr_Occurred())
        append_new(all->list, Py_BuildValue("sssis", variant->operation, variant->name,
                                            words[verdict], checks, detail));
    release_gil(all->bound);
}

/* A wrong answer is one of the verdicts. */
static PyObject *py_selftest(PyObject *module, PyObject *arguments) {
    verdicts all;
    unsigned long long seed;
    if (!PyArg_ParseTuple(arguments, "O&K", to_binding, &all.bound, &seed) ||
        !(all.list = PyList_New(0)))
        return NULL;
    release_gil(all.bound);
    const tw_status status = tw_selftest(all.bound->context, seed, note_verdict, &all);
    if (!conclude(all.bound, status == TW_ERROR_MISMATCH ? TW_OK : status))
        Py_CLEAR(all.list);
    return all.list;
}

PyMethodDef machine_functions[] = {
    FUNCTION(info), FUNCTION(steps), FUNCTION(tune), FUNCTION(selftest), {0}};
