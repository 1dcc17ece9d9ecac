/* Which bits of a symbol the kernels compare. Each costs a bit plane, so the fewer the faster: two
 * tell A, C, G and T apart, five the letters of one case. */
#ifndef TW_EDIT_ALPHABET_H
#define TW_EDIT_ALPHABET_H

#include <stdbool.h>
#include <stdint.h>

enum { TW_EDIT_MAX_PLANES = 32 };

/* The symbols of a batch. For bytes, a set: symbol s is bit s % 32 of word s / 32. For 32-bit
 * symbols, word 0 is the OR of them all and word 1 the OR of their complements. */
typedef struct tw_edit_seen {
    uint32_t words[8];
} tw_edit_seen;

typedef struct tw_edit_alphabet {
    int planes;                       /* at least 2 */
    uint8_t bits[TW_EDIT_MAX_PLANES]; /* rising; the entries after the last repeat it */
} tw_edit_alphabet;

/* With `iupac`, the planes are the bits of tw_iupac_bases. */
tw_edit_alphabet tw_edit_alphabet_of(const tw_edit_seen *seen, int symbol_size, bool iupac);

#endif
