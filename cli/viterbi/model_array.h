/* An array of a model: nested lists in its JSON, or the path of a .npy file. */
#ifndef CLI_VITERBI_MODEL_ARRAY_H
#define CLI_VITERBI_MODEL_ARRAY_H

#include <jansson.h>

#include "viterbi/arguments.h"
#include "viterbi/values.h"

typedef struct {
    array_shape shape;
    numbers all;  /* float64; the values are NULL if the model lacks the array */
    bool float32; /* whether they came so, or narrower */
} model_array;

typedef struct {
    const char *name;
    int most_columns; /* on each axis after the first, which counts states */
    bool logs;
} array_key;

/* `source` is the model's path, or "standard input". `value` may be NULL. Fails with the key and
 * the cause, but leaves the numbers to check_values. */
model_array read_model_array(const viterbi_arguments *arguments, const char *source,
                             const array_key *key, const json_t *value);

#endif
