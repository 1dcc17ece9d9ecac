/* The types of numbers, and their order as unsigned integers. */
#ifndef TW_PRIMITIVE_TYPES_H
#define TW_PRIMITIVE_TYPES_H

#include "core/common.h"
#include "truewarp.h"

#define TW_INFINITY32 0x7F800000U
#define TW_INFINITY64 0x7FF0000000000000U
#define TW_NAN32 0x7FC00000U
#define TW_NAN64 0x7FF8000000000000U

TW_SHARED int tw_type_size(tw_type type) {
    return type >= TW_INT64 ? 8 : 4;
}

TW_SHARED bool tw_is_float(tw_type type) {
    return type == TW_FLOAT32 || type == TW_FLOAT64;
}

/* Maps a type's values to ranks: unsigned integers as wide, in the same or the opposite order. */
typedef struct tw_order {
    uint64_t flip; /* the bits to invert: the sign if there is one, and all again to descend */
    bool floating;
} tw_order;

TW_SHARED tw_order tw_order_of(tw_type type, bool descending) {
    uint64_t all = tw_type_size(type) == 8 ? UINT64_MAX : UINT32_MAX;
    uint64_t sign = type == TW_UINT32 || type == TW_UINT64 ? 0 : all - all / 2;
    tw_order order = {descending ? sign ^ all : sign, tw_is_float(type)};
    return order;
}

/* For words of 32 and 64 bits:
 * tw_unfold     puts negative floats in the order of signed integers, and is its own inverse.
 * tw_rank       keeps -0 and +0 apart, and gives every NaN the highest rank in both directions.
 * tw_unrank     undoes it, except that NaNs come back as the positive quiet one.
 * tw_sort_rank  is tw_rank with -0 equal to +0. */
#define TW_DEFINE_RANKS(bits)                                                                      \
    TW_SHARED uint##bits##_t tw_unfold##bits(uint##bits##_t word) {                                \
        return word ^ (uint##bits##_t)((int##bits##_t)word >> ((bits)-1)) >> 1;                    \
    }                                                                                              \
    TW_SHARED uint##bits##_t tw_rank##bits(tw_order order, uint##bits##_t word) {                  \
        if (order.floating && (word & INT##bits##_MAX) > TW_INFINITY##bits)                        \
            return UINT##bits##_MAX;                                                               \
        return (order.floating ? tw_unfold##bits(word) : word) ^ (uint##bits##_t)order.flip;       \
    }                                                                                              \
    TW_SHARED uint##bits##_t tw_unrank##bits(tw_order order, uint##bits##_t rank) {                \
        uint##bits##_t word = rank ^ (uint##bits##_t)order.flip;                                   \
        if (!order.floating)                                                                       \
            return word;                                                                           \
        return rank == UINT##bits##_MAX ? TW_NAN##bits : tw_unfold##bits(word);                    \
    }                                                                                              \
    TW_SHARED uint##bits##_t tw_sort_rank##bits(tw_order order, uint##bits##_t word) {             \
        return tw_rank##bits(order, order.floating && !(word & INT##bits##_MAX) ? 0 : word);       \
    }
TW_DEFINE_RANKS(32)
TW_DEFINE_RANKS(64)
#undef TW_DEFINE_RANKS

#endif
