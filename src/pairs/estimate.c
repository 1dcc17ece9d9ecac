/* The Landy-Szalay estimate and its jackknife. Sums run over the patches in order, so the threads
 * change no bit. */
#include <math.h>
#include <stdlib.h>

#include "core/parallel.h"
#include "pairs/checks.h"
#include "tune/planner.h"

enum { DD, DR, RD, RR, TERMS };

/* For each patch, a row: how far w without that patch lies from the mean of all such rows. */
typedef struct {
    int bins, patches;
    const double *deviations;
    double *covariance;
} jackknife;

static double estimate(const tw_pair_counts terms[TERMS], int bins, int row, int bin) {
    double shares[TERMS];
    for (int t = 0; t < TERMS; t++) {
        if (terms[t].norms[row] == 0)
            return NAN;
        shares[t] = terms[t].weighted[(size_t)row * bins + bin] / terms[t].norms[row];
    }
    const double w = (shares[DD] - (shares[DR] + shares[RD]) + shares[RR]) / shares[RR];
    return isfinite(w) ? w : NAN;
}

static void subtract_means(double *rows, int bins, int patches) {
    for (int b = 0; b < bins; b++) {
        double sum = 0;
        for (int p = 0; p < patches; p++)
            sum += rows[(size_t)p * bins + b];
        for (int p = 0; p < patches; p++)
            rows[(size_t)p * bins + b] -= sum / patches;
    }
}

/* The covariance of `bin` with each bin from `first` up to `end`. */
static void covary(const jackknife *knife, int bin, int first, int end, double *restrict into) {
    for (int b = first; b < end; b++)
        into[b - first] = 0;
    for (int p = 0; p < knife->patches; p++) {
        const double *row = knife->deviations + (size_t)p * knife->bins;
        for (int b = first; b < end; b++)
            into[b - first] += row[bin] * row[b];
    }
    const double factor = knife->patches < 2 ? NAN : (knife->patches - 1.0) / knife->patches;
    for (int b = first; b < end; b++)
        into[b - first] *= factor;
}

static void covary_rows(const void *shared, void *scratch, int64_t first, int64_t end) {
    (void)scratch;
    const jackknife *knife = shared;
    for (int64_t bin = first; bin < end; bin++)
        covary(knife, (int)bin, 0, knife->bins, knife->covariance + bin * knife->bins);
}

static tw_status find_errors(tw_context *context, const tw_pair_counts terms[TERMS], int bins,
                             int patches, const tw_correlation *out) {
    double *deviations = calloc((size_t)TW_MAX(patches, 1) * bins, sizeof *deviations);
    if (!deviations)
        return TW_OUT_OF_MEMORY(context);
    for (int p = 0; p < patches; p++)
        for (int b = 0; b < bins; b++)
            deviations[(size_t)p * bins + b] = estimate(terms, bins, 1 + p, b);
    subtract_means(deviations, bins, patches);
    const jackknife knife = {bins, patches, deviations, out->covariance};
    for (int b = 0; out->errors && b < bins; b++) {
        covary(&knife, b, b, b + 1, &out->errors[b]);
        out->errors[b] = sqrt(out->errors[b]);
    }
    const bool worth_threads = (int64_t)bins * bins * patches > 1000000;
    const tw_loop loop = {out->covariance ? bins : 0,
                          1,
                          worth_threads ? context->threads : 1,
                          0,
                          covary_rows,
                          &knife};
    tw_progress_next_span(&context->progress, 1);
    const tw_status status = tw_parallel_for(context, &loop);
    free(deviations);
    return tw_unless_cancelled(context, status);
}

tw_status tw_landy_szalay(tw_context *context, const tw_pair_options *options,
                          const tw_pair_counts *dd, const tw_pair_counts *dr,
                          const tw_pair_counts *rd, const tw_pair_counts *rr,
                          const tw_correlation *correlation) {
    TW_TRY(tw_begin_computation(context, TW_MEMORY_HOST));
    tw_pair_options known;
    TW_TRY(tw_read_pair_options(context, options, &known));
    const tw_pair_counts *given[TERMS] = {dd, dr, rd ? rd : dr, rr};
    static const char *const names[TERMS] = {"dd", "dr", "rd", "rr"};
    tw_pair_counts terms[TERMS];
    for (int t = 0; t < TERMS; t++) {
        TW_TRY(tw_read_pair_counts(context, given[t], &terms[t]));
        if (!terms[t].weighted || !terms[t].norms)
            return TW_FAIL(context, TW_ERROR_ARGUMENT, "%s lacks its weighted sums or its norms",
                           names[t]);
    }
    if (!correlation)
        return TW_FAIL(context, TW_ERROR_ARGUMENT, "the correlation is NULL");
    tw_correlation out = TW_CORRELATION_INIT;
    TW_TRY(TW_READ_STRUCT(context, tw_correlation, covariance, &out, correlation));

    for (int row = 0; out.w && row <= known.patches; row++)
        for (int b = 0; b < known.bins; b++)
            out.w[(size_t)row * known.bins + b] = estimate(terms, known.bins, row, b);
    return find_errors(context, terms, known.bins, known.patches, &out);
}
