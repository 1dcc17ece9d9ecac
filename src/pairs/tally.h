/* Exact totals of pairs. Weights are integers, so additions commute and any order gives the same
 * bits. They wrap, which lets a total be taken from before it has been added to. */
#ifndef TW_PAIRS_TALLY_H
#define TW_PAIRS_TALLY_H

#include <math.h>

#include "core/common.h"

typedef __int128 tw_wide;

typedef struct tw_tally {
    int64_t pairs;
    tw_wide weight; /* the sum of the products of their weights */
} tw_tally;

/* A tally in memory that threads share. */
typedef struct tw_total {
    unsigned long long pairs, low, high;
} tw_total;

/* A weight in units of 2^-shift. */
TW_SHARED int64_t tw_fixed_weight(const double *weights, int64_t index, int shift) {
    return weights ? llrint(ldexp(weights[index], shift)) : 1;
}

TW_SHARED unsigned long long tw_atomic_add(unsigned long long *word, unsigned long long more) {
#ifdef __CUDACC__
    return atomicAdd(word, more);
#else
    return __atomic_fetch_add(word, more, __ATOMIC_RELAXED);
#endif
}

TW_SHARED void tw_add_tally(tw_total *total, tw_tally tally) {
    const unsigned long long low = (unsigned long long)tally.weight;
    unsigned long long high = (unsigned long long)(tally.weight >> 64);
    if (tally.pairs)
        tw_atomic_add(&total->pairs, (unsigned long long)tally.pairs);
    if (low)
        high += tw_atomic_add(&total->low, low) > ~low;
    if (high)
        tw_atomic_add(&total->high, high);
}

TW_SHARED tw_tally tw_tally_of(tw_total total) {
    const tw_tally tally = {(int64_t)total.pairs,
                            (tw_wide)((unsigned __int128)total.high << 64 | total.low)};
    return tally;
}

TW_SHARED tw_tally tw_plus(tw_tally a, tw_tally b) {
    const tw_tally sum = {a.pairs + b.pairs, a.weight + b.weight};
    return sum;
}

TW_SHARED tw_tally tw_negated(tw_tally tally) {
    const tw_tally negated = {-tally.pairs, -tally.weight};
    return negated;
}

/* The totals of a count. Slot s is for the pairs that have s edges at or below them, which makes it
 * bin s - 1. Row 2p has the pairs whose first point is in patch p, and row 2p + 1 those whose
 * second point alone is. Threads spread over several copies, which are added up at the end. */
typedef struct tw_ledger {
    tw_total *totals;
    int slots, rows, copies;
} tw_ledger;

TW_SHARED int64_t tw_ledger_size(const tw_ledger *ledger) {
    return (int64_t)ledger->slots * ledger->rows * ledger->copies;
}

TW_SHARED tw_total *tw_ledger_row(const tw_ledger *ledger, int copy, int row) {
    return ledger->totals + ((int64_t)copy * ledger->rows + row) * ledger->slots;
}

/* Where the pairs between two patches go. */
typedef struct tw_account {
    tw_total *first, *second; /* the latter is NULL within one patch */
} tw_account;

TW_SHARED tw_account tw_account_of(const tw_ledger *ledger, int copy, int patch, int other_patch) {
    const tw_account account = {
        tw_ledger_row(ledger, copy, 2 * patch),
        patch == other_patch ? 0 : tw_ledger_row(ledger, copy, 2 * other_patch + 1)};
    return account;
}

TW_SHARED void tw_credit(tw_account account, int slot, tw_tally tally) {
    tw_add_tally(account.first + slot, tally);
    if (account.second)
        tw_add_tally(account.second + slot, tally);
}

/* Books pairs that lie below each of the edges from `from` up to `to`. Every pair is booked in this
 * way for every edge above it, and all but its own slot cancel. */
TW_SHARED void tw_credit_below(tw_account account, int from, int to, tw_tally tally) {
    tw_credit(account, from, tally);
    tw_credit(account, to, tw_negated(tally));
}

#endif
