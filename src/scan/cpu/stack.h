/* What a scan knows of the items behind it: the totals of the aligned blocks that make them up, one
 * for each bit of their number, less those that end before the current segment. */
#ifndef TW_SCAN_CPU_STACK_H
#define TW_SCAN_CPU_STACK_H

#include "scan/job.h"

enum { TW_SCAN_STACK_DEPTH = 64 };

/* Values are integers, float64 sums, or signed ranks. One of 4 bytes is sign-extended. */
typedef struct tw_scan_stack {
    int depth;
    struct {
        tw_value total;
        tw_value through; /* this block and those before it, combined from the left */
    } blocks[TW_SCAN_STACK_DEPTH];
} tw_scan_stack;

TW_ALWAYS_INLINE tw_value tw_scan_combine_values(tw_scan_kind kind, tw_value a, tw_value b) {
    if (kind == TW_SCAN_ADD_FLOATS)
        return (tw_value){.float64 = a.float64 + b.float64};
    if (kind == TW_SCAN_ADD)
        return (tw_value){a.uint64 + b.uint64};
    return (tw_value){.int64 = TW_MAX(a.int64, b.int64)};
}

/* Adds the total of block number `index`, among blocks of its size, and returns the scan at its
 * end. If a segment starts in the block, `restart` is set and `total` is of the last one alone. */
TW_ALWAYS_INLINE tw_value tw_scan_stack_add(tw_scan_kind kind, tw_scan_stack *carry, int64_t index,
                                            tw_value total, bool restart) {
    int depth = restart ? 0 : carry->depth;
    /* A right half joins its left half. Where the order is free, everything joins. */
    for (; depth && (kind != TW_SCAN_ADD_FLOATS || index & 1); index >>= 1)
        total = tw_scan_combine_values(kind, carry->blocks[--depth].total, total);
    tw_value through =
        depth ? tw_scan_combine_values(kind, carry->blocks[depth - 1].through, total) : total;
    carry->blocks[depth].total = total;
    carry->blocks[depth].through = through;
    carry->depth = depth + 1;
    return through;
}

#endif
