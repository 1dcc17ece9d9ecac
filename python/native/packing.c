/* Lays a list of str and bytes end to end, in one pass over its objects. */
#include "text.h"

/* The objects lie all over the heap, so those this far ahead are fetched early. */
enum { AHEAD = 16 };

typedef struct {
    PyObject *const *items;
    Py_ssize_t count;
    int64_t *offsets;
    char *symbols;
    int64_t room; /* in symbols */
    int size;
} packing;

/* Packs from string `first` on. Returns the first that is no text, is too wide or has no room. */
static Py_ssize_t pack_from(const packing *p, Py_ssize_t first) {
    int64_t used = p->offsets[first];
    for (Py_ssize_t i = first; i < p->count; i++) {
        const char *ahead = (const char *)p->items[Py_MIN(i + AHEAD, p->count - 1)];
        __builtin_prefetch(ahead);
        __builtin_prefetch(ahead + 64);
        text view;
        if (!view_text(p->items[i], &view) || view.size > p->size || view.length > p->room - used)
            return i;
        if (view.size == p->size)
            memcpy(p->symbols + used * p->size, view.symbols, (size_t)(view.length * p->size));
        else
            widen_text(view, (uint32_t *)p->symbols + used);
        p->offsets[i + 1] = used += view.length;
    }
    return p->count;
}

/* The caller deals with the string at which this stops, and calls again. */
static PyObject *py_pack(PyObject *module, PyObject *arguments) {
    PyObject *list;
    Py_ssize_t first;
    packing p;
    if (!PyArg_ParseTuple(arguments, "O!nnO&O&Li", &PyList_Type, &list, &first, &p.count,
                          ADDRESS(p.offsets), ADDRESS(p.symbols), &p.room, &p.size))
        return NULL;
    if (PyList_GET_SIZE(list) != p.count)
        return PyErr_Format(PyExc_RuntimeError, "the list changed size while it was read");
    p.items = PySequence_Fast_ITEMS(list);
    return PyLong_FromSsize_t(pack_from(&p, first));
}

PyMethodDef packing_functions[] = {FUNCTION(pack), {0}};
