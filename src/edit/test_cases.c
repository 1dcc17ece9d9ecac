/* The self-test's batches: each mode with each kind of alphabet, and lengths on both sides of every
 * word, chunk and strip boundary. */
#include <stdlib.h>
#include <string.h>

#include "core/random.h"
#include "edit/reference.h"
#include "edit/variants.h"
#include "primitive/trial.h"

static const struct {
    const char *letters; /* or else any symbol with the bits of `mask` */
    uint32_t mask;
    tw_symbols symbols;
    bool swaps, iupac;
} alphabets[] = {
    {"ACGT", 0, TW_SYMBOLS_BYTES, false, false},
    {"AAAACGTN", 0, TW_SYMBOLS_BYTES, false, false},
    {"ACDEFGHIKLMNPQRSTVWY", 0, TW_SYMBOLS_BYTES, false, false},
    {NULL, 0xFF, TW_SYMBOLS_BYTES, false, false},
    {NULL, 0x84A1, TW_SYMBOLS_UINT32, false, false},
    {NULL, 0xC1101F13, TW_SYMBOLS_UINT32, false, false},
    {"ACGTACGTacguRYSWKMBDHVN-", 0, TW_SYMBOLS_BYTES, false, true},
    {"ACGT", 0, TW_SYMBOLS_BYTES, true, false},
    {"ACGTACGTRnX", 0, TW_SYMBOLS_BYTES, true, true},
    {NULL, 0x10001, TW_SYMBOLS_UINT32, true, false},
};

enum { MODES = 3, MAX_PAIRS = 256, MAX_SYMBOLS = 1 << 17 };

/* Queries get these lengths, and one less and one more, in rising order: a variant for short
 * patterns takes the first pairs of a batch. Only DNA goes on to the last, which is slow for the
 * reference. */
static const int boundaries[] = {1,   4,   16,  32,  64,  96,  128,  160, 192,
                                 224, 256, 320, 384, 512, 768, 1024, 2048};
static const int longest[] = {3073, 4097, 8193};

typedef struct {
    tw_edit_options options;
    int count;
    int64_t offsets[2][MAX_PAIRS + 1]; /* of the queries and of the targets */
    uint32_t symbols[2][MAX_SYMBOLS];  /* narrowed in place for bytes */
    tw_edit_match expected[MAX_PAIRS];
    int64_t columns[TW_EDIT_REFERENCE_COLUMNS << 14];
} test_case;

typedef struct {
    test_case *batch;
    int alphabet;
    uint64_t random;
} generator;

static uint32_t random_symbol(generator *source) {
    const char *letters = alphabets[source->alphabet].letters;
    if (letters)
        return (uint32_t)letters[tw_random_below(&source->random, (int)strlen(letters))];
    return (uint32_t)tw_random(&source->random) & alphabets[source->alphabet].mask;
}

static uint32_t *add_random(generator *source, uint32_t *out, int count) {
    while (count-- > 0)
        *out++ = random_symbol(source);
    return out;
}

/* A copy with about `percent` percent of edits, and now and then a long gap. */
static uint32_t *add_mutated(generator *source, uint32_t *out, const uint32_t *original, int count,
                             int percent) {
    int gap_at = tw_random_below(&source->random, 3 * count + 1);
    int gap = tw_random_below(&source->random, count / 3 + 1);
    for (int i = 0; i < count; i++) {
        if (i == gap_at && gap % 2)
            out = add_random(source, out, gap);
        else if (i == gap_at && (i += gap) >= count)
            break;
        int roll = tw_random_below(&source->random, 300);
        if (roll < 2 * percent) /* a substitution or an insertion */
            *out++ = random_symbol(source);
        if (roll >= percent && (roll < 2 * percent || roll >= 3 * percent))
            *out++ = original[i];
        if (source->batch->options.swaps && roll >= 300 - percent && i + 1 < count) {
            out[-1] = original[i + 1];
            *out++ = original[i++];
        }
    }
    return out;
}

static void add_pair(generator *source, int m) {
    test_case *batch = source->batch;
    int i = batch->count++;
    uint32_t *query = batch->symbols[0] + batch->offsets[0][i];
    uint32_t *target = batch->symbols[1] + batch->offsets[1][i];
    uint32_t *end = target;
    add_random(source, query, m);
    int flank = batch->options.mode == TW_EDIT_GLOBAL ? 1 : 200;
    int kind = tw_random_below(&source->random, m > 2100 ? 4 : 8);
    if (kind < 4) {
        static const int percents[] = {0, 3, 12, 40};
        end = add_random(source, end, tw_random_below(&source->random, flank) / (1 + kind * kind));
        end = add_mutated(source, end, query, m, percents[kind]);
        end = add_random(source, end, tw_random_below(&source->random, flank));
    } else {
        const int unrelated[] = {m, m + 1, tw_random_below(&source->random, 3), 600 + m};
        end = add_random(source, end, unrelated[kind - 4]);
    }
    batch->offsets[0][i + 1] = batch->offsets[0][i] + m;
    batch->offsets[1][i + 1] = end - batch->symbols[1];

    tw_edit_string strings[] = {{query, m, 4, false}, {target, (int32_t)(end - target), 4, false}};
    const tw_edit_rule rule = {batch->options.mode, batch->options.swaps, batch->options.iupac};
    batch->expected[i] = tw_edit_reference(strings[0], strings[1], rule, batch->columns, NULL);
}

static void *create(int index, uint64_t seed) {
    test_case *batch = calloc(1, sizeof *batch);
    if (!batch)
        return NULL;
    generator source = {batch, index / MODES, seed * 1000 + (uint64_t)index};
    batch->options = (tw_edit_options)TW_EDIT_OPTIONS_INIT;
    batch->options.mode = (tw_edit_mode)(index % MODES);
    batch->options.symbols = alphabets[source.alphabet].symbols;
    batch->options.swaps = alphabets[source.alphabet].swaps;
    batch->options.iupac = alphabets[source.alphabet].iupac;
    batch->offsets[0][0] = 3; /* strings need not start at 0, nor be aligned */
    for (int b = 0; b < TW_COUNT(boundaries); b++)
        for (int i = 0; i < (boundaries[b] <= 256 ? 12 : 3); i++)
            add_pair(&source, boundaries[b] - 1 + i % 3);
    for (int i = 0; i < (source.alphabet == 0 ? TW_COUNT(longest) : source.alphabet % 2); i++)
        add_pair(&source, longest[i]);

    if (batch->options.symbols == TW_SYMBOLS_BYTES)
        for (int side = 0; side < 2; side++)
            for (int i = 0; i < MAX_SYMBOLS; i++)
                ((uint8_t *)batch->symbols[side])[i] = (uint8_t)batch->symbols[side][i];
    return batch;
}

/* Runs the first `count` pairs. */
static tw_status try_pairs(tw_trial trial, const test_case *batch, const tw_edit_options *options,
                           int count) {
    static const char *const names[] = {"the distances", "the starts", "the ends"};
    const int size = options->symbols == TW_SYMBOLS_BYTES ? 1 : 4;
    tw_strings sides[2];
    for (int side = 0; side < 2; side++)
        sides[side] = tw_trial_side(
            &trial, size, (tw_strings){batch->symbols[side], batch->offsets[side], count});
    int64_t expected[TW_COUNT(names)][MAX_PAIRS];
    int64_t *found[TW_COUNT(names)];
    for (int field = 0; field < TW_COUNT(names); field++) {
        for (int i = 0; i < count; i++) {
            const tw_edit_match match = batch->expected[i];
            const int64_t fields[] = {match.distance, match.start, match.end};
            expected[field][i] = match.distance > options->limit ? TW_OVER_LIMIT : fields[field];
        }
        found[field] =
            tw_trial_array(&trial, names[field], sizeof(int64_t), count, NULL, expected[field]);
    }
    const tw_edit_results results = {sizeof results, found[0], found[1], found[2]};
    tw_status status = trial.status;
    if (status == TW_OK)
        status =
            tw_edit_batch(trial.context, trial.memory, &sides[0], &sides[1], options, &results);
    return tw_trial_end(&trial, status);
}

static tw_status check(tw_context *context, const void *untyped, const tw_variant *variant,
                       int round) {
    const test_case *batch = untyped;
    tw_edit_options options = batch->options;
    /* Limits that some pair's distance just meets, or just misses. */
    int64_t some_distance = batch->expected[batch->count - 1 - round * 7 % batch->count].distance;
    if (round % 5 >= 3)
        options.limit = TW_MAX(some_distance - round % 2, 0);

    /* The reference is too slow to run again on the long pairs. */
    int count = variant->run == tw_edit_run_reference ? batch->count * 3 / 4 : batch->count;
    for (; count > 0; count -= 1 + (batch->count - count) / 8) {
        const tw_status status =
            try_pairs(tw_trial_begin(context, variant, round), batch, &options, count);
        if (status != TW_ERROR_UNSUPPORTED)
            return status;
    }
    return TW_ERROR_UNSUPPORTED;
}

const tw_test_cases tw_edit_test_cases = {TW_COUNT(alphabets) * MODES, create, check, free};
