#include "pairs/checks.h"

#include <inttypes.h>

tw_status tw_read_catalogue(tw_context *context, const char *name, const tw_catalogue *given,
                            tw_catalogue *catalogue) {
    *catalogue = (tw_catalogue)TW_CATALOGUE_INIT;
    if (!given)
        return TW_FAIL(context, TW_ERROR_ARGUMENT, "%s is NULL", name);
    TW_TRY(TW_READ_STRUCT(context, tw_catalogue, patches, catalogue, given));
    TW_TRY(tw_check_count(context, "points", catalogue->count, 0, TW_MAX_POINTS));
    if (catalogue->count && (!catalogue->ra || !catalogue->dec))
        return TW_FAIL(context, TW_ERROR_ARGUMENT, "the ra or the dec of %s is NULL", name);
    uintptr_t doubles =
        (uintptr_t)catalogue->ra | (uintptr_t)catalogue->dec | (uintptr_t)catalogue->weights;
    if (doubles % sizeof(double) || (uintptr_t)catalogue->patches % sizeof(int32_t))
        return TW_FAIL(context, TW_ERROR_ARGUMENT, "an array of %s is not aligned to its type",
                       name);
    return TW_OK;
}

static tw_status check_edges(tw_context *context, const double *edges, int bins) {
    if (!edges)
        return TW_FAIL(context, TW_ERROR_ARGUMENT, "the edges are NULL");
    for (int i = 0; i <= bins; i++) {
        if (!(edges[i] >= 0 && edges[i] <= 180))
            return TW_FAIL(context, TW_ERROR_ARGUMENT,
                           "edge %d is %.17g, but edges run from 0 to 180 degrees", i, edges[i]);
        if (i && edges[i] <= edges[i - 1])
            return TW_FAIL(context, TW_ERROR_ARGUMENT,
                           "edge %d is %.17g, which is not above the edge before it", i, edges[i]);
    }
    return TW_OK;
}

tw_status tw_read_pair_options(tw_context *context, const tw_pair_options *given,
                               tw_pair_options *options) {
    *options = (tw_pair_options)TW_PAIR_OPTIONS_INIT;
    if (!given)
        return TW_FAIL(context, TW_ERROR_ARGUMENT, "the options, which give the bins, are NULL");
    TW_TRY(TW_READ_STRUCT(context, tw_pair_options, patches, options, given));
    TW_TRY(tw_check_count(context, "bins", options->bins, 1, TW_MAX_BINS));
    TW_TRY(tw_check_count(context, "patches", options->patches, 0, TW_MAX_PATCHES));
    TW_TRY(tw_check_count(context, "patches times bins", (int64_t)options->patches * options->bins,
                          0, TW_MAX_PATCH_BINS));
    return check_edges(context, options->edges, options->bins);
}

tw_status tw_read_pair_counts(tw_context *context, const tw_pair_counts *given,
                              tw_pair_counts *counts) {
    *counts = (tw_pair_counts)TW_PAIR_COUNTS_INIT;
    if (!given)
        return TW_FAIL(context, TW_ERROR_ARGUMENT, "the counts are NULL");
    return TW_READ_STRUCT(context, tw_pair_counts, norms, counts, given);
}

tw_status tw_refuse_position(tw_context *context, const char *name, int64_t index, double ra,
                             double dec) {
    return TW_FAIL(context, TW_ERROR_ARGUMENT,
                   "point %" PRId64 " of %s has ra %.17g and dec %.17g, but ra must be finite and "
                   "dec from -90 to 90",
                   index, name, ra, dec);
}
