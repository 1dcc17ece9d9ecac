/* Arrays of a model or of observations: what their numbers may be, and how messages name them. */
#ifndef CLI_VITERBI_VALUES_H
#define CLI_VITERBI_VALUES_H

#include "formats/npy_header.h"
#include "formats/types.h"

enum { MOST_AXES = 3 };

typedef struct {
    int axes;
    int64_t lengths[MOST_AXES];
} array_shape;

/* Fails, with `name`, for no axes, too many, or one of length 0. */
array_shape shape_of_npy(const npy_header *header, const char *name);

typedef struct {
    char text[80];
} phrase;

/* As in "2 x 3". */
phrase spell_shape(array_shape shape);
/* As in "[1][2]", for an item counted in C order. */
phrase spell_place(array_shape shape, int64_t item);

typedef enum { PROBABILITY, SCORE, FEATURE, VARIANCE } quantity;

/* Why a number cannot be such a quantity, or NULL if it can. */
const char *fault_of(quantity kind, double number);

/* Takes floats: those of an array from item `first` on. Fails with the source, then `array` and the
 * place, and the cause. */
void check_values(const numbers *all, int64_t first, const char *array, array_shape shape,
                  quantity kind);

#endif
