/* Calls on random input, with the CPU's answers. */
#ifndef TESTS_RECIPE_H
#define TESTS_RECIPE_H

#include "call.h"

typedef enum spread {
    UNIFORM, /* any bits for integers; for floats both signs and magnitudes from 2^-20 to 2^20 */
    FEW,     /* 0 to 6 */
    SKEWED,  /* most are small */
    RISING,
    CONSTANT,
    SPECIAL,       /* floats of any bits, among many zeros, infinities and NaNs of both signs */
    RARELY_SPECIAL /* uniform floats and +0, with long runs between the special ones */
} spread;

typedef enum cuts {
    WHOLE,
    TINY,     /* runs of segments with a limit from 8 to 36 items */
    SWELLING, /* runs of nearly equal lengths, which pass through all from 1 to about 9,000 */
    SMALL,    /* the same up to about 300 */
    SHORT,    /* segments of 0 to 40 items */
    LONG,     /* of up to a quarter of the array */
    MIXED     /* three that each have a quarter of the array, among short ones */
} cuts;

typedef struct recipe {
    call shape; /* without a count or arrays */
    spread spread;
    cuts cuts;
    bool indices;
} recipe;

/* The seed changes the inputs, but not the segments. */
call draw_answer(const recipe *wanted, int64_t count, uint64_t seed);
void free_answer(const call *answer);

#endif
