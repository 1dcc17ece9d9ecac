/* What the files of the extension module truewarp._native share.
 *
 * Its functions follow truewarp.h closely, and trust the package's Python code to have given every
 * array the right type and size. */
#ifndef PYTHON_NATIVE_H
#define PYTHON_NATIVE_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <stdbool.h>

#include "truewarp.h"

/* A context, and how its calls reach Python. It travels in a capsule. */
typedef struct {
    tw_context *context;
    pid_t process; /* that made it */
    int device, threads;
    tw_memory memory;
    PyObject *progress;    /* borrowed for the call, or NULL */
    PyThreadState *thread; /* while the GIL is released */
} binding;

extern PyObject *gpu_error;

/* Converters for "O&". An address is None, an integer, a DLPack capsule, or a contiguous buffer.
 * The caller's arguments keep its memory alive. */
int to_binding(PyObject *capsule, void *result);
int to_address(PyObject *object, void *result);
#define ADDRESS(field) to_address, &(field)

/* Returns false, with an exception set, unless the capsule has a contiguous array on a GPU. */
bool find_gpu_array(PyObject *capsule, void **address);

void release_gil(binding *bound);
void take_gil(binding *bound);

/* Takes the GIL back. Returns false, with an exception set, unless the status is a success. */
bool conclude(binding *bound, tw_status status);

/* Makes a call of the library without the GIL. */
#define RUN(bound, call) (release_gil(bound), conclude(bound, call))

static inline PyObject *none_if(bool succeeded) {
    return succeeded ? Py_NewRef(Py_None) : NULL;
}

/* Appends `item`, which may be NULL after a failure, and drops the reference to it. */
static inline bool append_new(PyObject *list, PyObject *item) {
    const bool appended = item && PyList_Append(list, item) == 0;
    Py_XDECREF(item);
    return appended;
}

#define FUNCTION(name)                                                                             \
    { #name, py_##name, METH_VARARGS, NULL }

extern PyMethodDef context_functions[], machine_functions[], string_functions[], number_functions[],
    sky_functions[], viterbi_functions[], packing_functions[];
extern PyTypeObject shortcut_type;

#endif
