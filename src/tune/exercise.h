/* Random jobs of an operation, on which its variants are timed. */
#ifndef TW_TUNE_EXERCISE_H
#define TW_TUNE_EXERCISE_H

#include "core/random.h"
#include "tune/variant.h"

enum { TW_MAX_EXERCISE_BLOCKS = 24 };

struct tw_exercise {
    tw_context *context;
    const tw_operation *operation;
    tw_device device;
    tw_memory memory; /* of its arrays */
    double scale; /* from 0, the tiniest, to 1, which takes a large machine tens of milliseconds */
    uint64_t random;

    /* Drawing sets the rest. */
    char description[160];
    void *arguments; /* the operation's own */
    struct {
        void *start;
        bool on_gpu;
    } blocks[TW_MAX_EXERCISE_BLOCKS];
    int block_count;
};

/* One of an even spread of scales from 0 to 1, however many are taken. */
double tw_spread_scale(int index);

/* Ready to be drawn, with its arrays in the device's memory. Dropping follows, even if that fails.
 */
tw_exercise tw_exercise_of(tw_context *context, const tw_operation *operation, tw_device device,
                           double scale, uint64_t seed);
void tw_drop_exercise(tw_exercise *exercise);

/* ---- For drawing ---- */

/* The amount of work at the exercise's scale, on a logarithmic way from the least to the most. */
double tw_draw_work(const tw_exercise *exercise, double least, double most_on_cpu,
                    double most_on_gpu);
/* Evenly on a logarithmic scale. The result is at least `least`. */
int64_t tw_draw_between(tw_exercise *exercise, double least, double most);

static inline bool tw_draw_chance(tw_exercise *exercise, double chance) {
    return tw_random_fraction(&exercise->random) < chance;
}

#define TW_DRAW_FROM(exercise, array) (array)[tw_random_below(&(exercise)->random, TW_COUNT(array))]

/* Zeros in host memory. `pointer` is the address of a pointer of any type. */
tw_status tw_exercise_host(tw_exercise *exercise, size_t bytes, void *pointer);
/* Room in the exercise's kind of memory. */
tw_status tw_exercise_output(tw_exercise *exercise, size_t bytes, void *pointer);
/* Repoints a pointer to host memory, unless it is NULL, at a copy in that kind. */
tw_status tw_exercise_place(tw_exercise *exercise, size_t bytes, void *pointer);

#endif
