#include "search/cpu/descent.h"

enum { BLOCK = 4 }; /* words that stay in registers, and overlap each other's waits */

TW_ALWAYS_INLINE void descend_block(tw_search_descent descent, tw_edit_mode mode, int32_t rows,
                                    int32_t first, tw_search_carry *carries, tw_u32v (*row)[2],
                                    int words, bool swaps) {
    tw_search_word block[BLOCK];
    for (int w = 0; w < words; w++)
        block[w] = tw_search_top_row(mode);
    const int32_t top = (int32_t)TW_CLAMP(32 * (int64_t)first - descent.high - 2, 0, rows);
    const int32_t bottom =
        (int32_t)TW_CLAMP(32 * (int64_t)(first + words) - descent.low + 2, 0, rows);
    for (int32_t i = top; i < bottom; i++) {
        const tw_u32v *differs = tw_search_row(&descent, i) + first;
        tw_search_carry carry = {carries[i].plus, carries[i].minus,
                                 swaps ? carries[i].offer : tw_splat(0)};
        for (int w = 0; w < words; w++)
            tw_search_step(32, swaps, &block[w], differs[w], &carry);
        carries[i].plus = carry.plus;
        carries[i].minus = carry.minus;
        if (swaps)
            carries[i].offer = carry.offer;
    }
    for (int w = 0; w < words; w++) {
        row[first + w][0] = block[w].rising;
        row[first + w][1] = block[w].falling;
    }
}

void TW_SIMD_NAME(tw_search_descend)(const tw_search_descent *descent, tw_edit_mode mode,
                                     int32_t rows, int32_t first, int32_t end,
                                     tw_search_carry *carries, tw_u32v (*row)[2]) {
    for (int32_t i = 0; i < rows; i++)
        carries[i] = (tw_search_carry){.plus = tw_splat(1)};
    for (; !descent->swaps && first + BLOCK <= end; first += BLOCK)
        descend_block(*descent, mode, rows, first, carries, row, BLOCK, false);
    for (; first + 2 <= end; first += 2) {
        if (descent->swaps)
            descend_block(*descent, mode, rows, first, carries, row, 2, true);
        else
            descend_block(*descent, mode, rows, first, carries, row, 2, false);
    }
    if (first < end && descent->swaps)
        descend_block(*descent, mode, rows, first, carries, row, 1, true);
    else if (first < end)
        descend_block(*descent, mode, rows, first, carries, row, 1, false);
}
