/* The single-threaded loops of the sort, for one instruction set and one size of word. */
#ifndef TW_SORT_CPU_KERNELS_H
#define TW_SORT_CPU_KERNELS_H

#include "core/cpu.h"
#include "sort/cpu/piece.h"

enum {
    TW_SORT_LEAF_ROWS = 16, /* vectors; a network for more would overflow the instruction cache */
    TW_SORT_SHORT32 = 176,  /* the most words of a segment that gets a lane to itself */
    TW_SORT_SHORT64 = 64,
    TW_SORT_SPLIT_ROWS = 8, /* more, a power of two apart, would overflow a set of the cache */
    TW_SORT_LOOKAHEAD = 32, /* how many tags ahead a key is prefetched */
};

/* A range of words, of which the first `lower` are at most the pivot once it is partitioned. */
typedef struct tw_range {
    void *words;
    int64_t count, lower;
} tw_range;

/* Which way words go from one to the next: neither if they are equal, and both if in no order. */
enum { TW_RISES = 1, TW_FALLS = 2 };

/* Counts of floats. */
typedef struct tw_specials {
    int64_t before_zero, zeros, nans;
} tw_specials;

/* Of some sort ranks: the least, the greatest, and the bits that are set in any and in all. */
typedef struct tw_spread {
    uint64_t low, high, any, all;
} tw_spread;

/* A tag is a word of 64 bits that stands for a key: the key's index lies under `index_mask`, and
 * above that are the leading bits of (sort rank - low) << shift. */
typedef struct tw_tagging {
    const void *keys;
    tw_order order;
    uint64_t low, index_mask;
    int shift;
} tw_tagging;

typedef struct tw_sort_kernels {
    int word_size;
    int leaf; /* the most words that one network sorts */

    void (*sort)(const tw_piece *piece, tw_word_order order);
    /* Sorts each of consecutive segments. The words start with the first. */
    void (*sort_segments)(void *words, const int64_t *offsets, int64_t count, tw_word_order order);
    /* Returns false, with nothing changed, unless it finds just two values and sorts them. */
    bool (*sort_two_valued)(void *words, int64_t count, tw_word_order order);
    /* TW_RISES and TW_FALLS. It stops reading soon after it has seen both. */
    int (*trend)(const void *words, int64_t count, tw_word_order order);
    /* Swaps the words from `first` up to `end` with their mirror images among `count`. */
    void (*mirror)(void *words, int64_t count, int64_t first, int64_t end);
    /* Takes bitonic words as 2 to TW_SORT_SPLIT_ROWS rows, whose length is a power of two, and
     * sorts the columns from `first` up to `end`. Each row is then bitonic, and nowhere above the
     * next. */
    void (*split_bitonic)(void *words, int64_t count, tw_word_order order, int64_t row_length,
                          int64_t first, int64_t end);
    void (*sort_bitonic_leaf)(void *words, int count, tw_word_order order);
    /* For a piece longer than a leaf, with low < high. The pivot is at least low and below high. */
    int64_t (*choose_pivot)(const tw_piece *piece, tw_word_order order);
    /* Returns how many keys are at most the pivot, which now come first. */
    int64_t (*partition)(void *words, int64_t count, tw_word_order order, int64_t pivot);
    /* Partitions two long ranges, with most lower keys going left and most others right. */
    void (*partition_two)(tw_range *left, tw_range *right, tw_word_order order, int64_t pivot);

    /* Whether floats include a NaN or -0, without which equal floats have equal bits. */
    bool (*has_specials)(const void *floats, int64_t count);
    /* Copies the zeros and NaNs to `saved`, in order, and makes each NaN the last word of all. */
    tw_specials (*save_specials)(void *floats, int64_t count, tw_word_order order, void *saved);
    void (*restore_specials)(const void *saved, int64_t count, void *zeros, void *nans);

    /* These take the keys or tags from `first` up to `end`. */
    tw_spread (*spread)(const tw_tagging *tagging, int64_t first, int64_t end);
    void (*tag)(const tw_tagging *tagging, uint64_t *tags, int64_t first, int64_t end);
    /* For `count` keys that never rise: puts their bare indices in the order of a stable sort. */
    void (*number_backward)(const tw_tagging *tagging, uint64_t *tags, int64_t count, int64_t first,
                            int64_t end);
    /* The first tag that ties with the next, or else the last. */
    int64_t (*next_tie)(const tw_tagging *tagging, const uint64_t *tags, int64_t first,
                        int64_t end);
    /* Renews tags for another shift. Returns whether they still rise. */
    bool (*retag)(const tw_tagging *tagging, uint64_t *tags, int64_t first, int64_t end);
    /* Writes the keys of tags. Tags that are `whole` hold all the bits in which ranks differ. */
    void (*untag)(const tw_tagging *tagging, bool whole, const uint64_t *tags, int64_t count,
                  void *keys);
} tw_sort_kernels;

#define TW_SORT_DECLARE(name, isa)                                                                 \
    extern const tw_sort_kernels tw_sort_kernels32_##name, tw_sort_kernels64_##name;
TW_FOR_EACH_ISA(TW_SORT_DECLARE)
#undef TW_SORT_DECLARE

#endif
