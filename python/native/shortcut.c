/* Shortcut(function, keyword) stands in for a Python function of two strings and a limit. It finds
 * the distance of a short pair itself, in less time than a call of Python code takes, and passes
 * every other call on. */
#include "text.h"

#include <stddef.h>

/* Such a pair takes some tens of microseconds at most, so the GIL is kept. */
enum { LONGEST = 1024 };

typedef struct {
    PyObject base;
    vectorcallfunc call;
    PyObject *function, *keyword, *attributes;
} shortcut;

static tw_context *context; /* the GIL guards it */

static bool open_context(void) {
    context = tw_create();
    tw_set_device(context, TW_DEVICE_CPU, 0);
    tw_set_threads(context, 1);
    return context != NULL;
}

static bool read_limit(const shortcut *self, PyObject *keywords, PyObject *value, int64_t *limit) {
    if (PyTuple_GET_SIZE(keywords) != 1 || PyTuple_GET_ITEM(keywords, 0) != self->keyword)
        return false;
    int overflow;
    if (PyLong_CheckExact(value))
        *limit = PyLong_AsLongLongAndOverflow(value, &overflow);
    return value == Py_None || (PyLong_CheckExact(value) && *limit >= 0);
}

static tw_status compare(text a, text b, tw_edit_options *options, int64_t *distance) {
    uint32_t wide[2][LONGEST];
    if (a.size > 1 || b.size > 1) {
        widen_text(a, wide[0]);
        widen_text(b, wide[1]);
        a.symbols = wide[0];
        b.symbols = wide[1];
        options->symbols = TW_SYMBOLS_UINT32;
    }
    return tw_edit(context, a.symbols, a.length, b.symbols, b.length, options, distance, NULL,
                   NULL);
}

static PyObject *call(PyObject *object, PyObject *const *arguments, size_t count,
                      PyObject *keywords) {
    const shortcut *self = (shortcut *)object;
    tw_edit_options options = TW_EDIT_OPTIONS_INIT;
    text a;
    text b;
    int64_t distance;
    if (PyVectorcall_NARGS(count) == 2 && view_text(arguments[0], &a) && a.length <= LONGEST &&
        view_text(arguments[1], &b) && b.length <= LONGEST &&
        (!keywords || !PyTuple_GET_SIZE(keywords) ||
         read_limit(self, keywords, arguments[2], &options.limit)) &&
        (context || open_context()) && compare(a, b, &options, &distance) == TW_OK)
        return PyLong_FromLongLong(distance == TW_OVER_LIMIT ? options.limit + 1 : distance);
    return PyObject_Vectorcall(self->function, arguments, count, keywords);
}

static PyObject *make(PyTypeObject *type, PyObject *arguments, PyObject *keywords) {
    PyObject *function;
    const char *keyword;
    shortcut *self;
    if (!PyArg_ParseTuple(arguments, "Os", &function, &keyword) ||
        !(self = (shortcut *)type->tp_alloc(type, 0)))
        return NULL;
    self->call = call;
    self->function = Py_NewRef(function);
    if (!(self->keyword = PyUnicode_InternFromString(keyword)))
        Py_CLEAR(self);
    return (PyObject *)self;
}

static void drop(PyObject *object) {
    const shortcut *self = (shortcut *)object;
    Py_XDECREF(self->function);
    Py_XDECREF(self->keyword);
    Py_XDECREF(self->attributes);
    Py_TYPE(object)->tp_free(object);
}

/* With this, help() and inspect take it for a function. Like a built-in one, it is never bound. */
static PyObject *get(PyObject *self, PyObject *instance, PyObject *owner) {
    return Py_NewRef(self);
}

static PyObject *represent(PyObject *self) {
    return PyObject_Repr(((shortcut *)self)->function);
}

/* It is pickled by name, as a function is. */
static PyObject *reduce(PyObject *self, PyObject *unused) {
    return PyObject_GetAttrString(self, "__qualname__");
}

static PyMethodDef methods[] = {{"__reduce__", reduce, METH_NOARGS, NULL}, {0}};
static PyGetSetDef properties[] = {
    {"__dict__", PyObject_GenericGetDict, PyObject_GenericSetDict, NULL, NULL}, {0}};

PyTypeObject shortcut_type = {
    .ob_base = {PyObject_HEAD_INIT(NULL) 0},
    .tp_name = "truewarp._native.Shortcut",
    .tp_basicsize = sizeof(shortcut),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_VECTORCALL,
    .tp_vectorcall_offset = offsetof(shortcut, call),
    .tp_dictoffset = offsetof(shortcut, attributes),
    .tp_call = PyVectorcall_Call,
    .tp_new = make,
    .tp_dealloc = drop,
    .tp_descr_get = get,
    .tp_repr = represent,
    .tp_methods = methods,
    .tp_getset = properties,
};
