/* Contexts, and what surrounds every call: the GIL, signals, progress and exceptions. */
#include "native.h"

static const char capsule_name[] = "truewarp.context";

int to_binding(PyObject *capsule, void *result) {
    return (*(binding **)result = PyCapsule_GetPointer(capsule, capsule_name)) != NULL;
}

int to_address(PyObject *object, void *result) {
    void *address = NULL;
    if (PyLong_Check(object)) {
        address = PyLong_AsVoidPtr(object);
    } else if (PyCapsule_CheckExact(object)) {
        if (!find_gpu_array(object, &address))
            return 0;
    } else if (object != Py_None) {
        Py_buffer view;
        if (PyObject_GetBuffer(object, &view, PyBUF_C_CONTIGUOUS))
            return 0;
        address = view.buf;
        PyBuffer_Release(&view);
    }
    memcpy(result, &address, sizeof address);
    return !PyErr_Occurred();
}

void release_gil(binding *bound) {
    bound->thread = PyEval_SaveThread();
}

void take_gil(binding *bound) {
    PyEval_RestoreThread(bound->thread);
}

static PyObject *exception_for(tw_status status) {
    switch (status) {
    case TW_ERROR_ARGUMENT:
    case TW_ERROR_LIMIT:
        return PyExc_ValueError;
    case TW_ERROR_MEMORY:
        return PyExc_MemoryError;
    case TW_ERROR_NO_GPU:
    case TW_ERROR_GPU:
        return gpu_error;
    case TW_ERROR_FILE:
        return PyExc_OSError;
    default:
        return PyExc_RuntimeError;
    }
}

bool conclude(binding *bound, tw_status status) {
    take_gil(bound);
    if (PyErr_Occurred()) /* in a callback, which then cancelled the call */
        return false;
    if (status == TW_OK || status == TW_NO_PATH)
        return true;
    PyErr_Format(exception_for(status), "%s", tw_message(bound->context));
    return false;
}

static int report(void *user, double fraction) {
    binding *bound = user;
    take_gil(bound);
    if (!PyErr_Occurred() && !PyErr_CheckSignals() && bound->progress)
        Py_XDECREF(PyObject_CallFunction(bound->progress, "d", fraction));
    const bool stop = PyErr_Occurred() != NULL;
    release_gil(bound);
    return stop;
}

/* A forked child must not touch the GPU state of its parent's contexts. */
static void destroy(PyObject *capsule) {
    binding *bound = PyCapsule_GetPointer(capsule, capsule_name);
    if (bound->process == getpid()) {
        release_gil(bound); /* since this may wait for the GPU */
        tw_destroy(bound->context);
        take_gil(bound);
    }
    free(bound);
}

static PyObject *py_create(PyObject *module, PyObject *arguments) {
    binding *bound = calloc(1, sizeof *bound);
    if (bound && (bound->context = tw_create())) {
        bound->process = getpid();
        bound->device = -1;
        PyObject *capsule = PyCapsule_New(bound, capsule_name, destroy);
        if (capsule)
            return capsule;
        tw_destroy(bound->context);
    }
    free(bound);
    return PyErr_NoMemory();
}

/* Setting the device or the threads makes a context forget things, so only changes are set. */
static tw_status change(binding *bound, int device, int gpu, int threads) {
    tw_status status = TW_OK;
    if (threads != bound->threads && (status = tw_set_threads(bound->context, threads)) == TW_OK)
        bound->threads = threads;
    if (status == TW_OK && device != bound->device &&
        (status = tw_set_device(bound->context, (tw_device)device, gpu)) == TW_OK)
        bound->device = device;
    return status;
}

/* Goes before each call. Only the main thread hears signals, so the others need not be watched. */
static PyObject *py_prepare(PyObject *module, PyObject *arguments) {
    binding *bound;
    int device;
    int gpu;
    int threads;
    int on_gpu;
    void *stream;
    unsigned long long budget;
    double work_ahead;
    PyObject *progress;
    int hears_signals;
    if (!PyArg_ParseTuple(arguments, "O&iiipO&KdOp", to_binding, &bound, &device, &gpu, &threads,
                          &on_gpu, ADDRESS(stream), &budget, &work_ahead, &progress,
                          &hears_signals))
        return NULL;
    bound->memory = on_gpu ? TW_MEMORY_GPU : TW_MEMORY_HOST;
    bound->progress = progress == Py_None ? NULL : progress;
    tw_set_stream(bound->context, stream);
    tw_set_gpu_memory(bound->context, budget);
    tw_set_work_ahead(bound->context, work_ahead);
    tw_set_progress(bound->context, hears_signals || bound->progress ? report : NULL, bound);
    return none_if((device == bound->device && threads == bound->threads) ||
                   RUN(bound, change(bound, device, gpu, threads)));
}

static PyObject *py_message(PyObject *module, PyObject *arguments) {
    binding *bound;
    if (!PyArg_ParseTuple(arguments, "O&", to_binding, &bound))
        return NULL;
    return PyUnicode_FromFormat("%s", tw_message(bound->context));
}

/* Waits for the context's stream, by fetching a byte of GPU memory in its order. */
static PyObject *py_wait(PyObject *module, PyObject *arguments) {
    binding *bound;
    const void *memory;
    char byte;
    return none_if(PyArg_ParseTuple(arguments, "O&O&", to_binding, &bound, ADDRESS(memory)) &&
                   RUN(bound, tw_gpu_download(bound->context, &byte, memory, 1)));
}

PyMethodDef context_functions[] = {
    FUNCTION(create), FUNCTION(prepare), FUNCTION(message), FUNCTION(wait), {0}};
