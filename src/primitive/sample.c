/* The inputs of the self-test. */
#include <stdlib.h>

#include "core/random.h"
#include "primitive/trial.h"
#include "primitive/values.h"

enum { TYPES = TW_FLOAT64 + 1 };

/* The edges of vectors, warps and tiles. A negative size stands for any up to its magnitude. */
static const int sizes[] = {0,    1,    2,    3,     -16,   17,    31,     32,    33,
                            64,   -128, 255,  256,   257,   -512,  -512,   1023,  1024,
                            1025, 2047, 2048, 2049,  4095,  4096,  4097,   -4000, -8000,
                            8191, 8192, 8193, -9999, 16384, 16385, -40000, 65537, 270001};
_Static_assert(TYPES *TW_COUNT(sizes) == TW_SAMPLES, "every type meets every size");

enum { ANY_BITS, SPREAD, SMALL, SPECIALS, RARE_SPECIALS, RISING, FALLING, NEARLY_EQUAL, PATTERNS };

/* The ends of every type's range, both zeros, infinities, subnormals, and NaNs of both signs. */
static tw_value special(tw_type type, uint64_t *random) {
    const bool wide = tw_type_size(type) == 8;
    const uint64_t sign = UINT64_C(1) << (wide ? 63 : 31);
    const uint64_t infinity = wide ? TW_INFINITY64 : TW_INFINITY32;
    const uint64_t magnitudes[] = {0, 0, 0, 1, infinity - 1, infinity, infinity + 1, sign - 1};
    uint64_t magnitude = magnitudes[tw_random_below(random, TW_COUNT(magnitudes))];
    return (tw_value){magnitude | (tw_random(random) & sign)};
}

static tw_value from_integer(tw_type type, int64_t number) {
    return tw_is_float(type) ? tw_from_double(type, (double)number / 10)
                             : (tw_value){.int64 = number};
}

/* Of many magnitudes, so that a float sum shows the order of its additions. */
static tw_value spread(tw_type type, uint64_t *random) {
    int shift = tw_random_below(random, 63);
    return from_integer(type, (int64_t)tw_random(random) >> shift);
}

static tw_value draw_value(tw_sample *sample, int pattern, int64_t index) {
    uint64_t *random = &sample->random;
    switch (pattern) {
    case ANY_BITS:
        return (tw_value){tw_random(random)};
    case SMALL:
        return from_integer(sample->type, tw_random_below(random, 7) - 3);
    case SPECIALS:
        return special(sample->type, random);
    case RISING:
        return from_integer(sample->type, index / 3);
    case FALLING:
        return from_integer(sample->type, 1000 - index);
    case NEARLY_EQUAL:
        return from_integer(sample->type, tw_random_below(random, 500) ? 0x10203 : index << 8);
    default:
        return pattern == RARE_SPECIALS && !tw_random_below(random, 3000)
                   ? special(sample->type, random)
                   : spread(sample->type, random);
    }
}

/* All of one length, or of lengths of every scale up to a limit, empty ones among them. */
static bool draw_segments(tw_sample *sample) {
    uint64_t *random = &sample->random;
    int scales = 2 + tw_random_below(random, tw_log2((uint32_t)sample->count + 1) + 1);
    int even_length = tw_random_below(random, 4) ? 0 : 1 << tw_random_below(random, scales);
    int64_t most = sample->count + 2;
    int64_t *offsets = calloc((size_t)most + 1, sizeof *offsets);
    if (!offsets)
        return false;
    int64_t count = 0;
    while (count < most && (offsets[count] < sample->count || tw_random_below(random, 2))) {
        int bound = 2 << tw_random_below(random, scales);
        int64_t end = offsets[count] + (even_length ? even_length : tw_random_below(random, bound));
        offsets[++count] = TW_MIN(end, sample->count);
    }
    offsets[count] = sample->count;
    sample->segments = (tw_segments){offsets, count};
    return true;
}

bool tw_draw_sample(tw_sample *sample, int index, uint64_t seed, bool may_have_segments) {
    *sample = (tw_sample){.type = (tw_type)(index % TYPES),
                          .random = seed * TW_SAMPLES + (uint64_t)index};
    int size = sizes[index / TYPES];
    sample->count = size < 0 ? 1 + tw_random_below(&sample->random, -size) : size;
    int item_size = tw_type_size(sample->type);
    if (!(sample->values = tw_poisoned((size_t)(sample->count * item_size))))
        return false;
    int pattern = tw_random_below(&sample->random, PATTERNS + 2); /* the extra two are spread */
    for (int64_t i = 0; i < sample->count; i++)
        tw_set_value(sample->values, item_size, i, draw_value(sample, pattern, i));
    return !may_have_segments || tw_random_below(&sample->random, 5) > 1 || draw_segments(sample);
}

void tw_free_sample(tw_sample *sample) {
    free(sample->values);
    free((void *)sample->segments.offsets);
}
