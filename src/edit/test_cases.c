/* The self-test's batches: each mode with each kind of alphabet, and lengths on both sides of every
 * word, chunk and strip boundary. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/random.h"
#include "edit/reference.h"
#include "edit/variants.h"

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

enum { MODES = 3, MAX_PAIRS = 256, MAX_SYMBOLS = 1 << 17, GUARD = 0x5A };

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

/* Distances, starts and ends, with room after each to catch a stray write. */
typedef int64_t result_arrays[3][MAX_PAIRS + 1];

static tw_status run_at(tw_context *context, tw_memory memory, const test_case *batch,
                        const tw_edit_options *options, int count,
                        int64_t (*results)[MAX_PAIRS + 1]) {
    tw_strings queries = {batch->symbols[0], batch->offsets[0], count};
    tw_strings targets = {batch->symbols[1], batch->offsets[1], count};
    tw_edit_results arrays = {sizeof arrays, results[0], results[1], results[2]};
    return tw_edit_batch(context, memory, &queries, &targets, options, &arrays);
}

static tw_status run_in_gpu_memory(tw_context *context, const test_case *batch,
                                   const tw_edit_options *options, int count,
                                   result_arrays results) {
    struct {
        test_case batch;
        result_arrays results;
    } *gpu = NULL;
    TW_TRY(tw_gpu_alloc(context, sizeof *gpu, (void **)&gpu));
    tw_status status = tw_gpu_upload(context, &gpu->batch, batch, sizeof *batch);
    if (status == TW_OK)
        status = tw_gpu_upload(context, gpu->results, results, sizeof(result_arrays));
    if (status == TW_OK)
        status = run_at(context, TW_MEMORY_GPU, &gpu->batch, options, count, gpu->results);
    if (status == TW_OK)
        status = tw_gpu_download(context, results, gpu->results, sizeof(result_arrays));
    char message[TW_MESSAGE_SIZE];
    memcpy(message, context->message, sizeof message);
    tw_gpu_free(context, gpu);
    return TW_FAIL(context, status, "%s", message);
}

static tw_status compare(tw_context *context, const test_case *batch, int64_t limit, int count,
                         result_arrays results) {
    static const char *const names[] = {"distance", "start", "end"};
    int64_t untouched;
    memset(&untouched, GUARD, sizeof untouched);
    for (int i = 0; i <= MAX_PAIRS; i++) {
        tw_edit_match match = batch->expected[TW_MIN(i, count - 1)];
        const int64_t fields[] = {match.distance, match.start, match.end};
        for (int field = 0; field < 3; field++) {
            int64_t expected = match.distance > limit ? TW_OVER_LIMIT : fields[field];
            if (results[field][i] != (i < count ? expected : untouched))
                return TW_FAIL(context, TW_ERROR_MISMATCH,
                               "pair %d of %d, limit %" PRId64 ": the %s is %" PRId64
                               ", not %" PRId64,
                               i, count, limit, names[field], results[field][i], expected);
        }
    }
    return TW_OK;
}

static tw_status check(tw_context *context, const void *untyped, const tw_variant *variant,
                       int round) {
    const test_case *batch = untyped;
    tw_edit_options options = batch->options;
    /* Limits that some pair's distance just meets, or just misses. */
    int64_t some_distance = batch->expected[batch->count - 1 - round * 7 % batch->count].distance;
    if (round % 5 >= 3)
        options.limit = TW_MAX(some_distance - round % 2, 0);
    bool in_gpu_memory = variant->device == TW_DEVICE_CUDA && round % 2;

    /* The reference is too slow to run again on the long pairs. */
    int count = variant->run == tw_edit_run_reference ? batch->count * 3 / 4 : batch->count;
    for (; count > 0; count -= 1 + (batch->count - count) / 8) {
        result_arrays results;
        memset(results, GUARD, sizeof results);
        tw_status status = in_gpu_memory
                               ? run_in_gpu_memory(context, batch, &options, count, results)
                               : run_at(context, TW_MEMORY_HOST, batch, &options, count, results);
        if (status != TW_ERROR_UNSUPPORTED)
            return status == TW_OK ? compare(context, batch, options.limit, count, results)
                                   : status;
    }
    return TW_ERROR_UNSUPPORTED;
}

const tw_test_cases tw_edit_test_cases = {TW_COUNT(alphabets) * MODES, create, check, free};
