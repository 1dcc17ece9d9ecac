/* IUPAC nucleotide codes as sets of bases: A is 1, C 2, G 4, and T or U 8. */
#ifndef TW_EDIT_IUPAC_H
#define TW_EDIT_IUPAC_H

#include "core/common.h"

enum { TW_IUPAC_PLANES = 4 };

/* 0 for a symbol that is no code. */
TW_SHARED uint32_t tw_iupac_bases(uint32_t symbol) {
    /* A nibble for each letter, from a to p and from q to z, the first one lowest. */
    const uint32_t letter = (symbol | 0x20) - 'a';
    const uint64_t nibbles = letter < 16 ? UINT64_C(0x00F30C00B400D2E1) : UINT64_C(0x0A09788650);
    return letter < 26 ? (uint32_t)(nibbles >> 4 * (letter % 16)) & 15 : 0;
}

TW_SHARED bool tw_symbols_match(bool iupac, uint32_t a, uint32_t b) {
    return iupac ? (tw_iupac_bases(a) & tw_iupac_bases(b)) != 0 : a == b;
}

#endif
