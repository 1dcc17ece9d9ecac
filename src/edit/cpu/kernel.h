/* What the CPU kernels share: reading a problem's strings into the strips of tiles. */
#ifndef TW_EDIT_CPU_KERNEL_H
#define TW_EDIT_CPU_KERNEL_H

#include "edit/cpu/skewed.h"
#include "edit/cpu/tile.h"
#include "edit/problem.h"

typedef struct tw_edit_kernel {
    tw_context *context;
    const tw_edit_problem *problem;
    tw_edit_job job;
    tw_edit_alphabet alphabet;
    tw_edit_extent readable[2];
    int words;
    tw_edit_tile *tile, *top_tile; /* the latter for a strip that may have words of padding */
    bool *decided;                 /* by slot, for a kernel that leaves some pairs to another */
} tw_edit_kernel;

static inline tw_edit_kernel tw_edit_kernel_for(tw_context *context, const tw_edit_problem *problem,
                                                int words) {
    return (tw_edit_kernel){
        context,
        problem,
        *problem->job,
        *problem->alphabet,
        {tw_edit_queries(problem->job), tw_edit_targets(problem->job)},
        words,
        TW_SIMD_NAME(tw_edit_tile_for)(problem->job, words, problem->alphabet->planes, false),
        TW_SIMD_NAME(tw_edit_tile_for)(problem->job, words, problem->alphabet->planes, words > 1),
        NULL};
}

/* Reports from within `slots` pairs. Returns false once the call is cancelled. */
static inline bool tw_edit_report(const tw_edit_kernel *kernel, int64_t first_slot, int slots,
                                  double fraction) {
    return tw_progress_report(&kernel->context->progress, ((double)first_slot + slots * fraction) /
                                                              (double)kernel->problem->pairs);
}

/* Any case of tw_edit_pack. */
void TW_SIMD_NAME(tw_edit_pack_any)(const tw_edit_kernel *kernel, const uint8_t *string,
                                    int32_t length, int32_t position, uint32_t *out, size_t stride);

/* Whether a window of memory lies among the batch's strings, and so may be read. */
static inline bool tw_edit_readable(const tw_edit_kernel *kernel, uintptr_t window, int64_t bytes) {
    for (int side = 0; side < 2; side++) {
        int64_t offset = (int64_t)(window - (uintptr_t)kernel->readable[side].symbols);
        if (offset >= 0 && offset + bytes <= kernel->readable[side].bytes)
            return true;
    }
    return false;
}

/* Writes the bit planes of 32 symbols of a string, from `position`, to out[plane * stride].
 * Positions outside the string give bits of no meaning. */
TW_ALWAYS_INLINE void tw_edit_pack(const tw_edit_kernel *kernel, const uint8_t *string,
                                   int32_t length, int32_t position, uint32_t *out, size_t stride) {
    if (kernel->job.symbol_size != 1 || kernel->job.backward || kernel->job.iupac ||
        !tw_edit_readable(kernel, (uintptr_t)string + (uintptr_t)position, 32)) {
        TW_SIMD_NAME(tw_edit_pack_any)(kernel, string, length, position, out, stride);
        return;
    }
    uint8_t window[32]; /* a copy stays in a register, which the stores below cannot touch */
    memcpy(window, string + position, sizeof window);
    for (int plane = 0, planes = kernel->alphabet.planes; plane < planes; plane++)
        out[plane * stride] = tw_gather_bit(window, kernel->alphabet.bits[plane]);
}

/* Gives a lane the pattern's rows from `top`, which is negative if they begin with padding. */
TW_ALWAYS_INLINE void tw_edit_load_rows(const tw_edit_kernel *kernel, tw_edit_strip *strip,
                                        int lane, const tw_edit_pair *pair, int32_t top) {
    for (int word = 0; word < kernel->words; word++, top += 32) {
        strip->padding[word][lane] = tw_low_bits(-top);
        if (top > -32)
            tw_edit_pack(kernel, pair->pattern, pair->m, top,
                         (uint32_t *)&strip->planes[0][word] + lane,
                         (size_t)TW_EDIT_MAX_WORDS * TW_LANES);
    }
}

/* Puts the lanes of `chosen` at a left edge, where each row costs one more than the row above. */
static inline void tw_edit_rewind(const tw_edit_kernel *kernel, tw_edit_strip *strip,
                                  tw_u32v chosen) {
    tw_u32v level = tw_splat(kernel->job.mode == TW_EDIT_INFIX ? 0 : ~0U);
    for (int word = 0; word < kernel->words; word++) {
        strip->rising[word] &= ~chosen;
        strip->rising[word] |= chosen & ~(strip->padding[word] & level);
        strip->falling[word] &= ~chosen;
        strip->differed[word] |= chosen;
        strip->was_costly[word] &= ~chosen;
    }
}

/* The plus bits above a strip where no strip has left any: the top row, or the band's edge. */
static inline uint32_t tw_edit_open_edge(const tw_edit_kernel *kernel, int32_t strip) {
    return strip == 0 && kernel->job.mode == TW_EDIT_INFIX ? 0 : ~0U;
}

#endif
