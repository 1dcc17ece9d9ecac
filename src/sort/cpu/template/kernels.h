/* The headers of this folder are compiled for each instruction set and each WORD_BITS. */
#ifndef TW_SORT_CPU_TEMPLATE_KERNELS_H
#define TW_SORT_CPU_TEMPLATE_KERNELS_H

#include "sort/cpu/template/bitonic.h"
#include "sort/cpu/template/segments.h"
#include "sort/cpu/template/specials.h"
#include "sort/cpu/template/tags.h"
#include "sort/cpu/template/two_values.h"

const tw_sort_kernels FOR_WORD(TW_SIMD_NAME(tw_sort_kernels32), TW_SIMD_NAME(tw_sort_kernels64)) = {
    .word_size = sizeof(word),
    .leaf = LEAF,
    .sort = sort,
    .sort_segments = sort_segments,
    .sort_two_valued = sort_two_valued,
    .trend = trend,
    .mirror = mirror,
    .split_bitonic = split_bitonic,
    .sort_bitonic_leaf = sort_bitonic_leaf,
    .choose_pivot = choose_pivot,
    .partition = partition,
    .partition_two = partition_two,
    .has_specials = has_specials,
    .save_specials = save_specials,
    .restore_specials = restore_specials,
    .spread = spread,
    .tag = tag,
    .number_backward = number_backward,
    .next_tie = next_tie,
    .retag = retag,
    .untag = untag,
};

#endif
