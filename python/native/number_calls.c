/* Scan, compaction, sorting and the (max, +) product. */
#include "native.h"

/* How the first three start. */
typedef struct {
    binding *bound;
    tw_type type;
    int64_t count;
    const void *input;
} numbers;

#define NUMBERS_FORMAT "O&iLO&"
#define NUMBERS(n) to_binding, &(n).bound, &(n).type, &(n).count, ADDRESS((n).input)
#define PASS(n) (n).bound->context, (n).bound->memory, (n).type, (n).count, (n).input
#define SEGMENTS(options) ADDRESS((options).segments.offsets), &(options).segments.count

static PyObject *py_scan(PyObject *module, PyObject *arguments) {
    numbers n;
    tw_scan_options options = TW_SCAN_OPTIONS_INIT;
    void *output;
    return none_if(PyArg_ParseTuple(arguments, NUMBERS_FORMAT "O&LipO&", NUMBERS(n),
                                    SEGMENTS(options), &options.op, &options.exclusive,
                                    ADDRESS(output)) &&
                   RUN(n.bound, tw_scan(PASS(n), output, &options)));
}

/* The value comes as the eight bytes of a tw_value. */
static PyObject *py_compact(PyObject *module, PyObject *arguments) {
    numbers n;
    tw_compact_options options = TW_COMPACT_OPTIONS_INIT;
    tw_compact_results results = TW_COMPACT_RESULTS_INIT;
    const void *value;
    if (!PyArg_ParseTuple(arguments, NUMBERS_FORMAT "iO&O&pO&O&O&", NUMBERS(n), &options.keep,
                          ADDRESS(value), ADDRESS(options.mask), &options.partition,
                          ADDRESS(results.kept), ADDRESS(results.values), ADDRESS(results.indices)))
        return NULL;
    memcpy(&options.value, value, sizeof options.value);
    return none_if(RUN(n.bound, tw_compact(PASS(n), &options, &results)));
}

/* What goes with the keys is values of `size` bytes, or if that is 0 their indices. */
static PyObject *py_sort(PyObject *module, PyObject *arguments) {
    numbers n;
    tw_sort_options options = TW_SORT_OPTIONS_INIT;
    void *sorted;
    Py_ssize_t size;
    const void *values;
    void *moved;
    if (!PyArg_ParseTuple(arguments, NUMBERS_FORMAT "O&LpO&nO&O&", NUMBERS(n), SEGMENTS(options),
                          &options.descending, ADDRESS(sorted), &size, ADDRESS(values),
                          ADDRESS(moved)))
        return NULL;
    return none_if(
        RUN(n.bound, size    ? tw_sort_pairs(PASS(n), sorted, (size_t)size, values, moved, &options)
                     : moved ? tw_sort_indices(PASS(n), sorted, moved, &options)
                             : tw_sort(PASS(n), sorted, &options)));
}

static PyObject *py_max_plus(PyObject *module, PyObject *arguments) {
    binding *bound;
    tw_type type;
    int64_t sizes[3];
    void *matrices[3];
    return none_if(PyArg_ParseTuple(arguments, "O&iLLLO&O&O&", to_binding, &bound, &type, &sizes[0],
                                    &sizes[1], &sizes[2], ADDRESS(matrices[0]),
                                    ADDRESS(matrices[1]), ADDRESS(matrices[2])) &&
                   RUN(bound, tw_max_plus(bound->context, bound->memory, type, sizes[0], sizes[1],
                                          sizes[2], matrices[0], matrices[1], matrices[2])));
}

PyMethodDef number_functions[] = {
    FUNCTION(scan), FUNCTION(compact), FUNCTION(sort), FUNCTION(max_plus), {0}};
