/* Finds which symbols a batch uses, at the speed of memory: a block of bytes is looked at one by
 * one only if it has a symbol that has not been seen before. */
#include "core/simd.h"
#include "edit/cpu/batch.h"

static void survey_bytes(const uint8_t *bytes, int64_t count, tw_edit_seen *seen) {
    uint8_t known[16] = {0};
    for (int64_t i = 0; i < count; i += 32) {
        if (i + 32 <= count && tw_all_in_set(bytes + i, known))
            continue;
        for (int64_t j = i; j < TW_MIN(i + 32, count); j++) {
            uint8_t symbol = bytes[j];
            if (symbol >= 128) { /* beyond the quick test: compare all eight bits */
                memset(seen, 0xFF, sizeof *seen);
                return;
            }
            known[symbol % 16] |= (uint8_t)(1 << symbol / 16);
            seen->words[symbol / 32] |= 1U << symbol % 32;
        }
    }
}

void TW_SIMD_NAME(tw_edit_survey)(const uint8_t *symbols, int64_t bytes, int symbol_size,
                                  tw_edit_seen *seen) {
    if (symbol_size == 1) {
        survey_bytes(symbols, bytes, seen);
        return;
    }
    uint32_t ones = 0;
    uint32_t zeros = 0;
    for (int64_t i = 0; i < bytes / 4; i++) {
        ones |= ((const uint32_t *)symbols)[i];
        zeros |= ~((const uint32_t *)symbols)[i];
    }
    seen->words[0] |= ones;
    seen->words[1] |= zeros;
}
