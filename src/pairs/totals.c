/* All of it is exact until the one rounding of each sum to float64. */
#include "pairs/totals.h"

static double unfixed(const tw_pairs_job *job, tw_wide products) {
    return ldexp((double)products, -job->sides[0].shift - tw_second_side(job)->shift);
}

/* Each copy may have wrapped. */
static tw_tally slot_total(const tw_ledger *ledger, int row, int slot) {
    uint64_t pairs = 0;
    unsigned __int128 weight = 0;
    for (int copy = 0; copy < ledger->copies; copy++) {
        const tw_tally tally = tw_tally_of(tw_ledger_row(ledger, copy, row)[slot]);
        pairs += (uint64_t)tally.pairs;
        weight += (unsigned __int128)tally.weight;
    }
    return (tw_tally){(int64_t)pairs, (tw_wide)weight};
}

static void write_bin(const tw_pairs_job *job, const tw_pair_counts *counts, int row, int bin,
                      tw_tally tally) {
    const int64_t place = (int64_t)row * (job->edge_count - 1) + bin;
    if (counts->pairs)
        counts->pairs[place] = tally.pairs;
    if (counts->weighted)
        counts->weighted[place] = job->weighted ? unfixed(job, tally.weight) : (double)tally.pairs;
}

static void write_bins(const tw_pairs_job *job, const tw_pair_counts *counts) {
    const tw_ledger *ledger = &job->ledger;
    for (int bin = 0; bin + 1 < job->edge_count; bin++) {
        tw_tally all = {0};
        for (int row = 0; row < ledger->rows; row += 2)
            all = tw_plus(all, slot_total(ledger, row, bin + 1));
        write_bin(job, counts, 0, bin, all);
        for (int patch = 0; patch < job->patches; patch++) {
            const tw_tally with_patch = tw_plus(slot_total(ledger, 2 * patch, bin + 1),
                                                slot_total(ledger, 2 * patch + 1, bin + 1));
            write_bin(job, counts, 1 + patch, bin, tw_plus(all, tw_negated(with_patch)));
        }
    }
}

static void write_norms(const tw_pairs_job *job, double *norms) {
    const tw_side *sides[] = {&job->sides[0], tw_second_side(job)};
    tw_tally all[2] = {{0}};
    for (int side = 0; side < 2; side++)
        for (int patch = 0; patch < TW_MAX(job->patches, 1); patch++)
            all[side] = tw_plus(all[side], tw_tally_of(sides[side]->sums[patch]));
    for (int row = 0; row <= job->patches; row++) {
        tw_tally rest[] = {all[0], all[1]};
        for (int side = 0; row && side < 2; side++)
            rest[side] = tw_plus(all[side], tw_negated(tw_tally_of(sides[side]->sums[row - 1])));
        const tw_wide products = (tw_wide)rest[0].pairs * rest[1].pairs;
        norms[row] = unfixed(job, job->same ? (products - rest[0].weight) / 2 : products);
    }
}

void tw_write_counts(const tw_pairs_job *job, const tw_pair_counts *counts) {
    write_bins(job, counts);
    if (counts->norms)
        write_norms(job, counts->norms);
}
