/* The module's start. It makes no context, and does not look for a GPU. */
#include "native.h"

#include <omp.h>
#include <pthread.h>

PyObject *gpu_error;

/* A child has none of its parent's threads, but GCC's OpenMP would wait for them for ever. So they
 * end before a fork, and each process starts new ones when it next wants them. */
static void end_idle_threads(void) {
    omp_pause_resource_all(omp_pause_soft);
}

static bool fill(PyObject *module) {
    PyMethodDef *const tables[] = {context_functions, machine_functions, string_functions,
                                   number_functions,  sky_functions,     viterbi_functions,
                                   packing_functions};
    for (size_t i = 0; i < Py_ARRAY_LENGTH(tables); i++)
        if (PyModule_AddFunctions(module, tables[i]))
            return false;
    gpu_error = PyErr_NewExceptionWithDoc("truewarp.GPUError", "The GPU is missing, or has failed.",
                                          PyExc_RuntimeError, NULL);
    return !PyModule_AddObjectRef(module, "GPUError", gpu_error) &&
           !PyModule_AddType(module, &shortcut_type) &&
           !PyModule_AddStringConstant(module, "VERSION", tw_version()) &&
           !PyModule_AddIntConstant(module, "MAX_LENGTH", TW_MAX_LENGTH) &&
           !PyModule_AddIntConstant(module, "MAX_BINS", TW_MAX_BINS) &&
           !PyModule_AddIntConstant(module, "MAX_PATCHES", TW_MAX_PATCHES) &&
           !PyModule_AddIntConstant(module, "MAX_PATCH_BINS", TW_MAX_PATCH_BINS);
}

PyMODINIT_FUNC PyInit__native(void);

PyMODINIT_FUNC PyInit__native(void) {
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "truewarp._native",
                                     .m_size = -1};
    if (pthread_atfork(end_idle_threads, NULL, NULL))
        return PyErr_NoMemory();
    PyObject *module = PyModule_Create(&definition);
    if (module && !fill(module))
        Py_CLEAR(module);
    return module;
}
