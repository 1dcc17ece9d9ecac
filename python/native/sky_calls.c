/* Pair counts, the estimate of w(theta), and patches. */
#include "native.h"

#define CATALOGUE_FORMAT "LO&O&O&O&"
#define CATALOGUE(c)                                                                               \
    &(c).count, ADDRESS((c).ra), ADDRESS((c).dec), ADDRESS((c).weights), ADDRESS((c).patches)
#define OPTIONS_FORMAT "O&ii"
#define OPTIONS(o) ADDRESS((o).edges), &(o).bins, &(o).patches
#define COUNTS_FORMAT "O&O&O&"
#define COUNTS(c) ADDRESS((c).pairs), ADDRESS((c).weighted), ADDRESS((c).norms)

/* A negative count stands for no second catalogue. */
static PyObject *py_count_pairs(PyObject *module, PyObject *arguments) {
    binding *bound;
    tw_catalogue first = TW_CATALOGUE_INIT;
    tw_catalogue second = TW_CATALOGUE_INIT;
    tw_pair_options options = TW_PAIR_OPTIONS_INIT;
    tw_pair_counts counts = TW_PAIR_COUNTS_INIT;
    return none_if(
        PyArg_ParseTuple(arguments,
                         "O&" CATALOGUE_FORMAT CATALOGUE_FORMAT OPTIONS_FORMAT COUNTS_FORMAT,
                         to_binding, &bound, CATALOGUE(first), CATALOGUE(second), OPTIONS(options),
                         COUNTS(counts)) &&
        RUN(bound, tw_count_pairs(bound->context, bound->memory, &first,
                                  second.count < 0 ? NULL : &second, &options, &counts)));
}

static PyObject *py_landy_szalay(PyObject *module, PyObject *arguments) {
    binding *bound;
    tw_pair_options options = TW_PAIR_OPTIONS_INIT;
    tw_pair_counts dd = TW_PAIR_COUNTS_INIT;
    tw_pair_counts dr = dd;
    tw_pair_counts rd = dd;
    tw_pair_counts rr = dd;
    tw_correlation found = TW_CORRELATION_INIT;
    return none_if(
        PyArg_ParseTuple(
            arguments,
            "O&" OPTIONS_FORMAT COUNTS_FORMAT COUNTS_FORMAT COUNTS_FORMAT COUNTS_FORMAT "O&O&O&",
            to_binding, &bound, OPTIONS(options), COUNTS(dd), COUNTS(dr), COUNTS(rd), COUNTS(rr),
            ADDRESS(found.w), ADDRESS(found.errors), ADDRESS(found.covariance)) &&
        RUN(bound, tw_landy_szalay(bound->context, &options, &dd, &dr, rd.norms ? &rd : NULL, &rr,
                                   &found)));
}

static PyObject *py_find_patches(PyObject *module, PyObject *arguments) {
    binding *bound;
    tw_catalogue points = TW_CATALOGUE_INIT;
    int patches;
    unsigned long long seed;
    double *ra;
    double *dec;
    return none_if(PyArg_ParseTuple(arguments, "O&" CATALOGUE_FORMAT "iKO&O&", to_binding, &bound,
                                    CATALOGUE(points), &patches, &seed, ADDRESS(ra),
                                    ADDRESS(dec)) &&
                   RUN(bound, tw_find_patches(bound->context, &points, patches, seed, ra, dec)));
}

static PyObject *py_assign_patches(PyObject *module, PyObject *arguments) {
    binding *bound;
    tw_catalogue points = TW_CATALOGUE_INIT;
    int patches;
    const double *ra;
    const double *dec;
    int32_t *labels;
    return none_if(
        PyArg_ParseTuple(arguments, "O&" CATALOGUE_FORMAT "iO&O&O&", to_binding, &bound,
                         CATALOGUE(points), &patches, ADDRESS(ra), ADDRESS(dec), ADDRESS(labels)) &&
        RUN(bound, tw_assign_patches(bound->context, &points, patches, ra, dec, labels)));
}

PyMethodDef sky_functions[] = {FUNCTION(count_pairs),
                               FUNCTION(landy_szalay),
                               FUNCTION(find_patches),
                               FUNCTION(assign_patches),
                               {0}};
