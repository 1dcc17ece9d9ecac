/* Edit distance, alignment and search. All four calls start with the same arguments. */
#include "native.h"

typedef struct {
    binding *bound;
    tw_strings queries, targets;
    tw_edit_options options;
} comparison;

#define COMPARISON_FORMAT "O&O&O&LO&O&LiiLpp"
#define STRINGS(strings) ADDRESS((strings).symbols), ADDRESS((strings).offsets), &(strings).count
#define COMPARISON(c)                                                                              \
    to_binding, &(c).bound, STRINGS((c).queries), STRINGS((c).targets), &(c).options.symbols,      \
        &(c).options.mode, &(c).options.limit, &(c).options.swaps, &(c).options.iupac

static bool append_cigars(PyObject *list, const tw_strings *cigars) {
    for (int64_t i = 0; i < cigars->count; i++) {
        const int64_t length = cigars->offsets[i + 1] - cigars->offsets[i];
        PyObject *cigar = PyUnicode_New(length, 127); /* it is ASCII, so needs no decoding */
        if (cigar && length)
            memcpy(PyUnicode_DATA(cigar), (const char *)cigars->symbols + cigars->offsets[i],
                   (size_t)length);
        if (!append_new(list, cigar))
            return false;
    }
    return true;
}

/* The last argument is a list for the CIGARs, or None. */
static PyObject *py_edit(PyObject *module, PyObject *arguments) {
    comparison c = {.options = TW_EDIT_OPTIONS_INIT};
    tw_edit_results results = TW_EDIT_RESULTS_INIT;
    PyObject *list;
    if (!PyArg_ParseTuple(arguments, COMPARISON_FORMAT "O&O&O&O", COMPARISON(c),
                          ADDRESS(results.distances), ADDRESS(results.starts),
                          ADDRESS(results.ends), &list))
        return NULL;
    if (list == Py_None)
        return none_if(RUN(c.bound, tw_edit_batch(c.bound->context, c.bound->memory, &c.queries,
                                                  &c.targets, &c.options, &results)));
    tw_strings cigars = {0};
    return none_if(RUN(c.bound, tw_align(c.bound->context, c.bound->memory, &c.queries, &c.targets,
                                         &c.options, &results, &cigars)) &&
                   append_cigars(list, &cigars));
}

static PyObject *py_matrix(PyObject *module, PyObject *arguments) {
    comparison c = {.options = TW_EDIT_OPTIONS_INIT};
    Py_ssize_t size;
    void *distances;
    return none_if(PyArg_ParseTuple(arguments, COMPARISON_FORMAT "nO&", COMPARISON(c), &size,
                                    ADDRESS(distances)) &&
                   RUN(c.bound, tw_edit_matrix(c.bound->context, c.bound->memory, &c.queries,
                                               &c.targets, &c.options, (size_t)size, distances)));
}

enum { HIT_COLUMNS = 6 };

typedef struct {
    binding *bound;
    /* Is given the count of some hits and their last query. Returns, for each array of tw_hits, the
     * place for them or None. */
    PyObject *make_room;
    PyObject *cigars;
} collection;

static bool keep(const collection *all, const tw_hits *hits) {
    const void *const arrays[HIT_COLUMNS] = {hits->reversed,  hits->queries, hits->targets,
                                             hits->distances, hits->starts,  hits->ends};
    void *to[HIT_COLUMNS];
    PyObject *places =
        PyObject_CallFunction(all->make_room, "LL", hits->count, hits->queries[hits->count - 1]);
    const bool made =
        places && PyArg_ParseTuple(places, "O&O&O&O&O&O&", ADDRESS(to[0]), ADDRESS(to[1]),
                                   ADDRESS(to[2]), ADDRESS(to[3]), ADDRESS(to[4]), ADDRESS(to[5]));
    for (int i = 0; made && i < HIT_COLUMNS; i++)
        if (to[i] && arrays[i])
            memcpy(to[i], arrays[i], (size_t)hits->count * (i ? sizeof(int64_t) : 1));
    Py_XDECREF(places);
    return made && append_cigars(all->cigars, &hits->cigars);
}

static int collect(void *user, const tw_hits *hits) {
    const collection *all = user;
    take_gil(all->bound);
    const bool kept = !PyErr_Occurred() && keep(all, hits);
    release_gil(all->bound);
    return !kept;
}

/* A negative count of targets compares the queries with each other. */
static PyObject *py_search(PyObject *module, PyObject *arguments) {
    comparison c = {.options = TW_EDIT_OPTIONS_INIT};
    tw_search_options options = TW_SEARCH_OPTIONS_INIT;
    collection all;
    if (!PyArg_ParseTuple(arguments, COMPARISON_FORMAT "dLppppOO!", COMPARISON(c),
                          &options.least_similarity, &options.top, &options.best,
                          &options.both_strands, &options.starts, &options.cigars, &all.make_room,
                          &PyList_Type, &all.cigars))
        return NULL;
    all.bound = c.bound;
    options.mode = c.options.mode;
    options.symbols = c.options.symbols;
    options.limit = c.options.limit;
    options.swaps = c.options.swaps;
    options.iupac = c.options.iupac;
    return none_if(
        RUN(c.bound, tw_search(c.bound->context, c.bound->memory, &c.queries,
                               c.targets.count < 0 ? NULL : &c.targets, &options, collect, &all)));
}

PyMethodDef string_functions[] = {FUNCTION(edit), FUNCTION(matrix), FUNCTION(search), {0}};
