#include "wtheta/measurement.h"

#include <string.h>

#include "failure.h"
#include "library.h"

enum { MOST_COVARIANCE_BINS = 10000 };

static const term auto_terms[TERMS] = {[RR] = {"rr", 1, .roles = {RANDOMS}},
                                       [DR] = {"dr", 2, .roles = {DATA, RANDOMS}},
                                       [DD] = {"dd", 1, .roles = {DATA}}};
static const term cross_terms[TERMS] = {[RR] = {"rr", 2, .roles = {RANDOMS, RANDOMS2}},
                                        [DR] = {"dr", 2, .roles = {DATA, RANDOMS2}},
                                        [RD] = {"rd", 2, .roles = {RANDOMS, DATA2}},
                                        [DD] = {"dd", 2, .roles = {DATA, DATA2}}};

void check_size(const wtheta_arguments *arguments, int bin_count, int patches) {
    if ((int64_t)bin_count * patches > TW_MAX_PATCH_BINS)
        fail("%d patches times %d bins is more than the limit of %d", patches, bin_count,
             TW_MAX_PATCH_BINS);
    if (arguments->covariance && bin_count > MOST_COVARIANCE_BINS)
        fail("--covariance has a limit of %d bins, and there are %d", MOST_COVARIANCE_BINS,
             bin_count);
}

measurement begin_measurement(const wtheta_arguments *arguments, const bins *edges, int patches) {
    check_size(arguments, edges->count, patches);
    measurement result = {edges, TW_PAIR_OPTIONS_INIT, .correlation = TW_CORRELATION_INIT,
                          .weighted = arguments->columns.weights != NULL};
    result.options.edges = edges->degrees;
    result.options.bins = edges->count;
    result.options.patches = patches;
    const size_t rows = 1 + (size_t)patches;
    const size_t columns = (size_t)edges->count;
    const bool randoms = arguments->catalogues[RANDOMS] != NULL;
    const term *terms = arguments->catalogues[DATA2] ? cross_terms : auto_terms;
    for (term_kind t = randoms ? RR : DD; t < TERMS; t++) {
        if (!terms[t].name)
            continue;
        result.terms[t] = terms[t];
        tw_pair_counts *counts = &result.terms[t].counts;
        *counts = (tw_pair_counts)TW_PAIR_COUNTS_INIT;
        counts->pairs = resize(NULL, rows * columns, sizeof(int64_t));
        counts->weighted = resize(NULL, rows * columns, sizeof(double));
        counts->norms = resize(NULL, rows, sizeof(double));
    }
    if (randoms)
        result.correlation.w = resize(NULL, rows * columns, sizeof(double));
    if (randoms && (arguments->patches || arguments->columns.patches))
        result.correlation.errors = resize(NULL, columns, sizeof(double));
    if (arguments->covariance)
        result.correlation.covariance = resize(NULL, columns * columns, sizeof(double));
    return result;
}

uint64_t *empty_totals(tw_context *context, measurement *result) {
    conclude_quietly(context, tw_pair_totals_length(context, &result->options, &result->words));
    const size_t words = (size_t)result->words;
    return memset(resize(NULL, words, sizeof(uint64_t)), 0, words * sizeof(uint64_t));
}

void estimate_correlation(tw_context *context, const measurement *result) {
    const term *terms = result->terms;
    conclude_quietly(context,
                     tw_landy_szalay(context, &result->options, &terms[DD].counts,
                                     &terms[DR].counts, terms[RD].name ? &terms[RD].counts : NULL,
                                     &terms[RR].counts, &result->correlation));
}

void free_measurement(measurement *result) {
    for (term_kind t = RR; t < TERMS; t++) {
        free(result->terms[t].totals);
        free(result->terms[t].counts.pairs);
        free(result->terms[t].counts.weighted);
        free(result->terms[t].counts.norms);
    }
    free(result->correlation.w);
    free(result->correlation.errors);
    free(result->correlation.covariance);
}
