#include "edit/alphabet.h"

#include "edit/iupac.h"

static bool distinct_under(const uint8_t *symbols, int count, uint32_t mask) {
    tw_edit_seen taken = {0};
    for (int i = 0; i < count; i++) {
        uint32_t code = symbols[i] & mask;
        if (taken.words[code / 32] >> code % 32 & 1)
            return false;
        taken.words[code / 32] |= 1U << code % 32;
    }
    return true;
}

/* Drops, from the top, each bit that the symbols stay distinct without. */
static uint32_t telling_bits(const tw_edit_seen *seen) {
    uint8_t symbols[256];
    int count = 0;
    for (int word = 0; word < 8; word++)
        for (uint32_t left = seen->words[word]; left; left &= left - 1)
            symbols[count++] = (uint8_t)(32 * word + __builtin_ctz(left));
    uint32_t mask = 0xFF;
    for (uint32_t bit = 0x80; bit; bit >>= 1)
        if (distinct_under(symbols, count, mask & ~bit))
            mask &= ~bit;
    return mask;
}

tw_edit_alphabet tw_edit_alphabet_of(const tw_edit_seen *seen, int symbol_size, bool iupac) {
    uint32_t mask = symbol_size == 1 ? telling_bits(seen) : seen->words[0] & seen->words[1];
    if (iupac)
        mask = tw_low_bits(TW_IUPAC_PLANES);
    tw_edit_alphabet alphabet = {.planes = __builtin_popcount(mask)};
    if (alphabet.planes < 2)
        alphabet.planes = 2;
    for (int plane = 0, bit = 0; plane < TW_EDIT_MAX_PLANES; plane++, mask &= mask - 1) {
        bit = mask ? __builtin_ctz(mask) : bit;
        alphabet.bits[plane] = (uint8_t)bit;
    }
    return alphabet;
}
