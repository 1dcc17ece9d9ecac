/* Myers' bit-vector step, as bitwise formulas of three inputs: one instruction each on the GPU and
 * in AVX-512.
 *
 * A word holds 32 rows of one column, the top row in bit 0. Neighbouring cells differ by -1, 0 or
 * +1:
 *
 *   rising, falling   the cell is one more, or one less, than the cell above it
 *   plus, minus       the cell is one more, or one less, than the cell to its left
 *   differs           the row's symbol is not the column's
 *   costly            the cell is one more than its upper-left neighbour, rather than equal to it
 *
 * One column becomes the next by:
 *
 *   sum         = rising + RISING_MATCH + the minus bit of the row above the word
 *   minus_above = MINUS_ABOVE
 *   costly      = COSTLY
 *   plus_above  = PLUS << 1, filled with the plus bit of the row above the word
 *   rising      = RISING, falling = FALLING
 *
 * The adder carries out of exactly the rows whose minus bit is set. So its carries are the minus
 * bits already shifted by a row, which saves forming and shifting them, and a pattern of several
 * words is one long addition.
 *
 * Symbols are compared as bit planes: a pattern word keeps one word for each bit of the symbol that
 * the alphabet needs, and `differs` is the OR of each plane XOR the column's bit. There is no table
 * to build, and no limit on the alphabet. IUPAC codes have a plane for each base, and differ unless
 * some plane shares the column's bit.
 *
 * A swap counts as a match (Hyyro, 2003). A row offers one to the row below if it matches this
 * column and was costly in the last. That row takes it if it matched the last column.
 *
 * A pattern is padded at the top to whole words, so that its last row is always the last bit.
 * Padding rows differ from every symbol and hand the row above them on unchanged. For that they
 * start level under a top row that counts up, and rising under the top row of zeros of infix mode.
 */
#ifndef TW_EDIT_MYERS_H
#define TW_EDIT_MYERS_H

#define TW_DIFFERS(so_far, plane, column_bit) ((so_far) | ((plane) ^ (column_bit)))
#define TW_DISJOINT(so_far, plane, column_bit) ((so_far) & ~((plane) & (column_bit)))
#define TW_UNSWAPPED(differs, offer_above, differed) ((differs) & ~((offer_above) & ~(differed)))
#define TW_RISING_MATCH(rising, differs) ((rising) & ~(differs))
#define TW_MINUS_ABOVE(sum, rising, differs) ((sum) ^ ((rising) & (differs)))
#define TW_COSTLY(differs, minus_above, falling) ((differs) & ~((minus_above) | (falling)))
#define TW_PLUS(falling, costly, rising) ((falling) | ((costly) & ~(rising)))
#define TW_RISING(minus_above, costly, plus_above) ((minus_above) | ((costly) & ~(plus_above)))
#define TW_FALLING(plus_above, costly) ((plus_above) & ~(costly))

/* The same from the complement of `plus`, into which a shift brings a row that counts up. */
#define TW_NOT_PLUS(falling, costly, rising) (~TW_PLUS(falling, costly, rising))
#define TW_FALLING_FROM_NOT_PLUS(costly, not_plus_above, unused) (~((costly) | (not_plus_above)))
#define TW_RISING_FROM_NOT_PLUS(minus_above, costly, above) TW_RISING(minus_above, costly, ~(above))

#endif
