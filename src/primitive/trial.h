/* For the self-test: awkward inputs for the primitives, and any call on guarded arrays. */
#ifndef TW_PRIMITIVE_TRIAL_H
#define TW_PRIMITIVE_TRIAL_H

#include "primitive/call.h"

/* The byte that fills outputs before a call, and the guards around every array. */
enum { TW_POISON = 0xA5 };

enum { TW_MAX_TRIAL_ARRAYS = 12 };

typedef struct tw_sample {
    tw_type type;
    int64_t count;
    void *values;
    tw_segments segments;
    uint64_t random; /* for the choices that the case has still to make */
} tw_sample;

/* Over this many indexes, samples go through every type at every size of interest. */
enum { TW_SAMPLES = 216 };

/* Returns false if memory runs out. Free the sample either way. */
bool tw_draw_sample(tw_sample *sample, int index, uint64_t seed, bool may_have_segments);
void tw_free_sample(tw_sample *sample);

/* Poisoned memory for the reference's answer, or NULL. */
void *tw_poisoned(size_t bytes);

typedef struct tw_trial {
    tw_context *context;
    tw_memory memory;
    bool in_place;   /* whether an output should be its input, where the call allows it */
    bool misaligned; /* whether arrays start off the 16-byte grid */
    tw_status status;
    int count;
    struct tw_guarded {
        const char *name;
        const void *expected;
        size_t before, bytes;
        uint8_t *host;
        void *gpu;
    } arrays[TW_MAX_TRIAL_ARRAYS];
} tw_trial;

/* The kind of memory, the alignment and the use of one array for two change with `round`. */
tw_trial tw_trial_begin(tw_context *context, const tw_variant *variant, int round);

/* An array that starts as `initial`, or poisoned if that is NULL, and must end as `expected`. It is
 * NULL if `expected` is, or on failure, which `status` records. */
void *tw_trial_array(tw_trial *trial, const char *name, int item_size, int64_t count,
                     const void *initial, const void *expected);

/* A copy of `items`, which the call must leave as it is. */
static inline const void *tw_trial_input(tw_trial *trial, const char *name, int item_size,
                                         int64_t count, const void *items) {
    return tw_trial_array(trial, name, item_size, count, items, items);
}

/* Places an input and its output, which may be the same array. */
void tw_trial_pair(tw_trial *trial, const char *name, int item_size, int64_t count,
                   const void *initial, const void *expected, const void **input, void **output);

tw_segments tw_trial_segments(tw_trial *trial, tw_segments segments);
tw_strings tw_trial_side(tw_trial *trial, int symbol_size, tw_strings strings);

/* Compares the arrays and their guards, if the call's `status` is good, and frees them. */
tw_status tw_trial_end(tw_trial *trial, tw_status status);

#endif
