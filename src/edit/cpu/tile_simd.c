/* The inner loop, with a copy for each count of words and for the small alphabets of DNA, so that
 * its state stays in registers. edit/myers.h explains the step. */
#include "edit/cpu/tile.h"
#include "edit/myers.h"

typedef struct {
    int words, padded_words, planes;
    bool iupac, swaps;
} shape;

TW_ALWAYS_INLINE void compare(const tw_edit_strip *strip, const tw_u32v *text, tw_u32v column_bit,
                              shape of, tw_u32v *differs) {
    for (int w = 0; w < of.words; w++)
        differs[w] = of.iupac              ? tw_splat(~0U)
                     : w < of.padded_words ? strip->padding[w]
                                           : tw_splat(0);
    for (int plane = 0; plane < of.planes; plane++) {
        tw_u32v bit = (tw_u32v)((text[plane] & column_bit) == column_bit);
        for (int w = 0; w < of.words; w++)
            differs[w] = of.iupac ? TW_LOGIC(TW_DISJOINT, differs[w], strip->planes[plane][w], bit)
                                  : TW_LOGIC(TW_DIFFERS, differs[w], strip->planes[plane][w], bit);
    }
    for (int w = 0; of.iupac && w < of.words; w++)
        differs[w] |= strip->padding[w];
}

/* Turns swaps into matches. Returns the offers of the last word. */
TW_ALWAYS_INLINE tw_u32v take_swaps(tw_edit_strip *strip, int words, tw_u32v offer_in,
                                    tw_u32v *differs) {
    tw_u32v offers = {0};
    for (int w = 0; w < words; w++, offer_in = offers >> 31) {
        const tw_u32v differed = strip->differed[w];
        strip->differed[w] = differs[w];
        offers = tw_and_not(strip->was_costly[w], differs[w]);
        differs[w] = TW_LOGIC(TW_UNSWAPPED, differs[w], (offers + offers) | offer_in, differed);
    }
    return offers;
}

TW_ALWAYS_INLINE void advance(tw_edit_strip *strip, const tw_u32v *text, int columns,
                              tw_edit_edge *edge, shape of) {
    const int words = of.words;
    tw_u32v rising[TW_EDIT_MAX_WORDS];
    tw_u32v falling[TW_EDIT_MAX_WORDS];
    for (int w = 0; w < words; w++) {
        rising[w] = strip->rising[w];
        falling[w] = strip->falling[w];
    }
    /* Shifting the outgoing bits into the incoming ones would make each column wait for the last
     * word of the one before. */
    tw_edit_edge above = *edge;
    tw_edit_edge below = {0};
    const tw_u32v last_row = tw_splat(1U << 31);
    tw_u32v column_bit = tw_splat(1);

    for (int column = 0; column < columns; column++, column_bit += column_bit) {
        tw_u32v differs[TW_EDIT_MAX_WORDS];
        compare(strip, text, column_bit, of, differs);
        if (of.swaps) {
            const tw_u32v offers = take_swaps(strip, words, above.offers >> column & 1, differs);
            below.offers |= offers >> 31 << column;
        }
        tw_u32v plus_in = above.plus & 1;
        tw_u32v minus_in = above.minus & 1;
        tw_u32v plus = {0};
        tw_u32v minus = {0};
        for (int w = 0; w < words; w++) {
            tw_u32v sum = rising[w] + TW_RISING_MATCH(rising[w], differs[w]) + minus_in;
            tw_u32v minus_above = TW_LOGIC(TW_MINUS_ABOVE, sum, rising[w], differs[w]);
            tw_u32v costly = TW_LOGIC(TW_COSTLY, differs[w], minus_above, falling[w]);
            if (of.swaps)
                strip->was_costly[w] = costly;
            plus = TW_LOGIC(TW_PLUS, falling[w], costly, rising[w]);
            minus = tw_and_not(rising[w], costly); /* vectors have no carry flag */
            tw_u32v plus_above = (plus + plus) | plus_in;
            rising[w] = TW_LOGIC(TW_RISING, minus_above, costly, plus_above);
            falling[w] = TW_FALLING(plus_above, costly);
            plus_in = plus >> 31;
            minus_in = minus >> 31;
        }
        above.plus >>= 1;
        above.minus >>= 1;
        below.plus = below.plus >> 1 | (plus & last_row);
        below.minus = below.minus >> 1 | (minus & last_row);
    }

    if (of.swaps)
        edge->offers = below.offers;
    edge->plus = below.plus >> (TW_EDIT_TILE_COLUMNS - columns);
    edge->minus = below.minus >> (TW_EDIT_TILE_COLUMNS - columns);
    for (int w = 0; w < words; w++) {
        strip->rising[w] = rising[w];
        strip->falling[w] = falling[w];
    }
}

#define FOR_EACH_WORDS(EACH) EACH(1) EACH(2) EACH(3) EACH(4) EACH(5) EACH(6) EACH(7) EACH(8)

#define DEFINE_TILE(name, ...)                                                                     \
    static void name(tw_edit_strip *strip, const tw_u32v *text, int planes, int columns,           \
                     tw_edit_edge *edge) {                                                         \
        (void)planes;                                                                              \
        advance(strip, text, columns, edge, (shape){__VA_ARGS__});                                 \
    }
#define DEFINE_TILES(words)                                                                        \
    DEFINE_TILE(two_planes_##words, words, 1, 2, false, false)                                     \
    DEFINE_TILE(three_planes_##words, words, 1, 3, false, false)                                   \
    DEFINE_TILE(any_planes_##words, words, words, planes, false, false)                            \
    DEFINE_TILE(iupac_##words, words, words, planes, true, false)                                  \
    DEFINE_TILE(swaps_##words, words, words, planes, false, true)                                  \
    DEFINE_TILE(iupac_swaps_##words, words, words, planes, true, true)
FOR_EACH_WORDS(DEFINE_TILES)

tw_edit_tile *TW_SIMD_NAME(tw_edit_tile_for)(const tw_edit_job *job, int words, int planes,
                                             bool much_padding) {
#define ROW(words)                                                                                 \
    {two_planes_##words, three_planes_##words, any_planes_##words,                                 \
     iupac_##words,      swaps_##words,        iupac_swaps_##words},
    static tw_edit_tile *const tiles[TW_EDIT_MAX_WORDS][6] = {FOR_EACH_WORDS(ROW)};
    const int rule = job->iupac + 2 * job->swaps;
    return tiles[words - 1][rule || much_padding ? 2 + rule : TW_MIN(planes, 4) - 2];
}
