/* All of it is exact until the one rounding of each sum to float64. */
#include "pairs/totals.h"

#include <inttypes.h>
#include <string.h>

#include "core/random.h"
#include "pairs/checks.h"

enum { VERSION = 1, SAMPLED_POINTS = 64 };

/* Either may have wrapped. */
static void add_total(tw_total *sum, tw_total more) {
    sum->pairs += more.pairs;
    sum->low += more.low;
    sum->high += more.high + (sum->low < more.low);
}

static void add_row(tw_total *sums, const tw_total *more, int64_t count, bool weighted) {
    for (int64_t i = 0; i < count; i++) {
        const unsigned long long pairs = more[i].pairs;
        const tw_total plain = {pairs, pairs, -(pairs >> 63)};
        add_total(&sums[i], weighted ? more[i] : plain);
    }
}

void tw_add_ledger(tw_totals *totals, const tw_pairs_job *job) {
    const int64_t bins = job->edge_count - 1;
    for (int copy = 0; copy < job->ledger.copies; copy++) {
        for (int row = 0; row < job->ledger.rows; row++) {
            const tw_total *in_bins = tw_ledger_row(&job->ledger, copy, row) + 1;
            if (row % 2 == 0)
                add_row(totals->cells, in_bins, bins, job->weighted);
            if (job->patches)
                add_row(totals->cells + (1 + row / 2) * bins, in_bins, bins, job->weighted);
        }
    }
}

static uint64_t hash_of(uint64_t word) {
    return tw_random(&word);
}

/* -0 counts as 0. */
static uint64_t with_real(uint64_t digest, double value) {
    uint64_t bits = 0;
    if (value != 0)
        memcpy(&bits, &value, sizeof bits);
    return hash_of(digest ^ bits);
}

static uint64_t digest_options(const tw_pair_options *options) {
    uint64_t digest = hash_of((uint64_t)options->patches);
    for (int i = 0; i <= options->bins; i++)
        digest = with_real(digest, options->edges[i]);
    return digest;
}

static uint64_t with_catalogue(uint64_t digest, const tw_catalogue *catalogue) {
    digest = hash_of(digest ^ (uint64_t)catalogue->count);
    for (int i = 0; catalogue->count && i < SAMPLED_POINTS; i++) {
        const int64_t point = catalogue->count * i / SAMPLED_POINTS;
        digest = with_real(with_real(digest, catalogue->ra[point]), catalogue->dec[point]);
        digest = with_real(digest, catalogue->weights ? catalogue->weights[point] : 1);
        digest = with_real(digest, catalogue->patches ? catalogue->patches[point] : 0);
    }
    return digest;
}

static uint64_t seams_of(tw_extent extent) {
    return hash_of(extent.to) - hash_of(extent.from);
}

void tw_label_totals(tw_totals *totals, const tw_pairs_job *job, const tw_pair_options *options,
                     tw_extent extent) {
    totals->version = VERSION;
    totals->options = digest_options(options);
    totals->catalogues =
        with_catalogue(with_catalogue(0, &job->sides[0].catalogue), &job->sides[1].catalogue);
    totals->seams = seams_of(extent);
}

static double unfixed(const tw_totals *totals, tw_wide products) {
    return ldexp((double)products, (int)-totals->shift);
}

static tw_tally without(tw_tally all, tw_total some) {
    return tw_plus(all, tw_negated(tw_tally_of(some)));
}

static void write_norms(const tw_totals *totals, const tw_pair_options *options, double *norms) {
    const tw_total *sums[] = {totals->cells + tw_sums_place(options, 0),
                              totals->cells + tw_sums_place(options, !totals->same)};
    tw_tally all[2] = {{0}};
    for (int side = 0; side < 2; side++)
        for (int patch = 0; patch < TW_MAX(options->patches, 1); patch++)
            all[side] = tw_plus(all[side], tw_tally_of(sums[side][patch]));
    for (int row = 0; row <= options->patches; row++) {
        tw_tally rest[] = {all[0], all[1]};
        for (int side = 0; row && side < 2; side++)
            rest[side] = without(all[side], sums[side][row - 1]);
        const tw_wide products = (tw_wide)rest[0].pairs * rest[1].pairs;
        norms[row] = unfixed(totals, totals->same ? (products - rest[0].weight) / 2 : products);
    }
}

void tw_write_counts(const tw_totals *totals, const tw_pair_options *options,
                     const tw_pair_counts *counts) {
    for (int64_t row = 0, place = 0; row <= options->patches; row++) {
        for (int bin = 0; bin < options->bins; bin++, place++) {
            const tw_tally all = tw_tally_of(totals->cells[bin]);
            const tw_tally tally = row ? without(all, totals->cells[place]) : all;
            if (counts->pairs)
                counts->pairs[place] = tally.pairs;
            if (counts->weighted)
                counts->weighted[place] = unfixed(totals, tally.weight);
        }
    }
    if (counts->norms)
        write_norms(totals, options, counts->norms);
}

tw_status tw_check_totals_pointer(tw_context *context, const uint64_t *totals) {
    if (!totals || (uintptr_t)totals % sizeof *totals)
        return TW_FAIL(context, TW_ERROR_ARGUMENT, "the totals are NULL or not aligned");
    return TW_OK;
}

static tw_status check_totals(tw_context *context, const tw_pair_options *options,
                              const uint64_t *words) {
    TW_TRY(tw_check_totals_pointer(context, words));
    const tw_totals *totals = (const tw_totals *)words;
    if (totals->version > VERSION)
        return TW_FAIL(context, TW_ERROR_ARGUMENT,
                       "the totals have version %" PRIu64 ": they are damaged, or come from a "
                       "later release than " TW_VERSION,
                       totals->version);
    if (totals->version && totals->options != digest_options(options))
        return TW_FAIL(context, TW_ERROR_ARGUMENT,
                       "the totals were counted with other bins or patches");
    return TW_OK;
}

tw_status tw_pair_totals_length(tw_context *context, const tw_pair_options *options,
                                int64_t *length) {
    TW_TRY(tw_enter(context));
    tw_pair_options known;
    TW_TRY(tw_read_pair_options(context, options, &known));
    if (!length)
        return TW_FAIL(context, TW_ERROR_ARGUMENT, "the place for the length is NULL");
    *length = (int64_t)(tw_totals_bytes(&known) / sizeof(uint64_t));
    return TW_OK;
}

tw_status tw_add_pair_totals(tw_context *context, const tw_pair_options *options, uint64_t *totals,
                             const uint64_t *more) {
    TW_TRY(tw_enter(context));
    tw_pair_options known;
    TW_TRY(tw_read_pair_options(context, options, &known));
    TW_TRY(check_totals(context, &known, totals));
    TW_TRY(check_totals(context, &known, more));
    tw_totals *sum = (tw_totals *)totals;
    const tw_totals *added = (const tw_totals *)more;
    if (!added->version)
        return TW_OK;
    if (!sum->version) {
        memcpy(sum, added, tw_totals_bytes(&known));
        return TW_OK;
    }
    if (sum->catalogues != added->catalogues || sum->same != added->same ||
        sum->shift != added->shift)
        return TW_FAIL(context, TW_ERROR_ARGUMENT, "the totals were counted from other catalogues");
    sum->seams += added->seams;
    add_row(sum->cells, added->cells, tw_sums_place(&known, 2), true);
    return TW_OK;
}

tw_status tw_finish_pair_totals(tw_context *context, const tw_pair_options *options,
                                const uint64_t *totals, const tw_pair_counts *counts) {
    TW_TRY(tw_enter(context));
    tw_pair_options known;
    tw_pair_counts wanted;
    TW_TRY(tw_read_pair_options(context, options, &known));
    TW_TRY(tw_read_pair_counts(context, counts, &wanted));
    TW_TRY(check_totals(context, &known, totals));
    const tw_totals *whole = (const tw_totals *)totals;
    if (whole->seams != seams_of((tw_extent){0, TW_WHOLE}))
        return TW_FAIL(context, TW_ERROR_ARGUMENT, "the totals lack a part, or have one twice");
    tw_write_counts(whole, &known, &wanted);
    return TW_OK;
}
