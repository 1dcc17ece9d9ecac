/* The symbols of a str or a bytes, where Python keeps them. */
#ifndef PYTHON_TEXT_H
#define PYTHON_TEXT_H

#include "native.h"

typedef struct {
    const void *symbols;
    Py_ssize_t length;
    int size; /* of a symbol: 1, 2 or 4 */
} text;

/* Returns false for any other object, and sets no exception. */
static inline bool view_text(PyObject *object, text *view) {
    if (PyBytes_Check(object)) {
        *view = (text){PyBytes_AS_STRING(object), PyBytes_GET_SIZE(object), 1};
        return true;
    }
    if (!PyUnicode_Check(object) || !PyUnicode_IS_READY(object))
        return false;
    *view = (text){PyUnicode_DATA(object), PyUnicode_GET_LENGTH(object), PyUnicode_KIND(object)};
    return true;
}

static inline void widen_text(text view, uint32_t *wide) {
    for (Py_ssize_t i = 0; i < view.length; i++)
        wide[i] = PyUnicode_READ(view.size, view.symbols, i);
}

#endif
