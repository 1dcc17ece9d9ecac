// The parts of the step of edit/myers.h that kernels share.
#pragma once

#include "core/common.h"
#include "edit/myers.h"

template <int Table> __device__ __forceinline__ uint32_t lop3(uint32_t a, uint32_t b, uint32_t c) {
    uint32_t result;
    asm("lop3.b32 %0, %1, %2, %3, %4;" : "=r"(result) : "r"(a), "r"(b), "r"(c), "n"(Table));
    return result;
}
// Left to itself the compiler regroups the formulas into more instructions.
#define LOGIC(FORMULA, a, b, c) lop3<FORMULA(0xF0, 0xCC, 0xAA) & 0xFF>(a, b, c)

// Turns swaps into matches. `offers` has the offer of the row above in its top bit, and the result
// that of the last row.
template <int W>
__device__ __forceinline__ uint32_t take_swaps(uint32_t (&differs)[W], uint32_t (&differed)[W],
                                               const uint32_t (&was_costly)[W], uint32_t offers) {
#pragma unroll
    for (int w = 0; w < W; w++) {
        const uint32_t previous = offers;
        const uint32_t now = differs[w];
        offers = was_costly[w] & ~now;
        differs[w] = LOGIC(TW_UNSWAPPED, now, __funnelshift_l(previous, offers, 1), differed[w]);
        differed[w] = now;
    }
    return offers;
}
