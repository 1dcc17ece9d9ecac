/* The self-test's batches: each mode with each kind of symbols, on copies with edits and long gaps,
 * and on repeats, where many alignments tie. */
#include <stdlib.h>
#include <string.h>

#include "align/cigar.h"
#include "core/random.h"
#include "edit/reference.h"
#include "primitive/trial.h"

static const struct {
    const char *letters; /* of 32-bit symbols if they are digits */
    bool iupac;
} alphabets[] = {
    {"ACGT", false}, {"AAAAAAAC", false}, {"ACGTACGTRYNn-", true}, {"0123456789", false}};
static const int lengths[] = {0, 1, 2, 3, 7, 8, 9, 31, 33, 64, 65, 129, 200, 300, 513, 1100};

enum { MODES = 3, PAIRS = 4 * TW_COUNT(lengths), MOST_SYMBOLS = 1 << 15, LONGEST = 1 << 12 };

typedef struct {
    tw_edit_options options;
    int32_t symbol_size;
    int64_t offsets[2][PAIRS + 1];
    uint32_t symbols[2][MOST_SYMBOLS];
    int64_t distances[PAIRS];
    char *cigars[PAIRS];
    int64_t columns[TW_EDIT_REFERENCE_COLUMNS * LONGEST];
} test_case;

static void add_symbol(test_case *batch, int side, int pair, uint32_t symbol) {
    const int64_t place = batch->offsets[side][pair + 1]++;
    if (batch->symbol_size == 1)
        ((uint8_t *)batch->symbols[side])[place] = (uint8_t)symbol;
    else
        batch->symbols[side][place] = symbol << 20 | 7;
}

static void add_pair(test_case *batch, int pair, const char *letters, uint64_t *random) {
    static const int percents[] = {1, 8, 30, 100};
    const int m = lengths[pair / 4];
    const int gap_at = tw_random_below(random, 2 * m + 1);
    for (int side = 0; side < 2; side++)
        batch->offsets[side][pair + 1] = batch->offsets[side][pair];
    for (int i = 0; i <= m; i++) {
        const int alone = tw_random_below(random, 4) == 0 ? 0 : 1;
        for (int gap = i == gap_at ? tw_random_below(random, 200) : 0; gap; gap--)
            add_symbol(batch, alone, pair,
                       (uint32_t)letters[tw_random_below(random, (int)strlen(letters))]);
        const uint32_t symbol = (uint32_t)letters[tw_random_below(random, (int)strlen(letters))];
        const int roll = tw_random_below(random, 300) / percents[pair % 4];
        for (int side = 0; i < m && side < 2; side++)
            if (roll != side)
                add_symbol(batch, side, pair,
                           roll == 2 && side ? (uint32_t)letters[i % 4 * 2 % strlen(letters)]
                                             : symbol);
    }
}

static void destroy(void *untyped) {
    test_case *batch = untyped;
    for (int i = 0; i < PAIRS; i++)
        free(batch->cigars[i]);
    free(batch);
}

static void *create(int index, uint64_t seed) {
    test_case *batch = calloc(1, sizeof *batch);
    if (!batch)
        return NULL;
    const char *letters = alphabets[index / MODES].letters;
    uint64_t random = seed * 1000 + (uint64_t)index;
    const int32_t size = batch->symbol_size = letters[0] == '0' ? 4 : 1;
    batch->options = (tw_edit_options){sizeof batch->options,
                                       (tw_edit_mode)(index % MODES),
                                       size == 1 ? TW_SYMBOLS_BYTES : TW_SYMBOLS_UINT32,
                                       index % 4 == 3 ? 150 : TW_NO_LIMIT,
                                       0,
                                       alphabets[index / MODES].iupac};
    batch->offsets[1][0] = 5; /* strings need not start at 0 */
    const tw_edit_job job = {.queries = (const uint8_t *)batch->symbols[0],
                             .targets = (const uint8_t *)batch->symbols[1],
                             .symbol_size = size,
                             .iupac = batch->options.iupac};
    for (int i = 0; i < PAIRS; i++) {
        add_pair(batch, i, letters, &random);
        const int64_t *query = &batch->offsets[0][i];
        const int64_t *target = &batch->offsets[1][i];
        const int32_t m = (int32_t)(query[1] - query[0]);
        const tw_edit_match match = tw_edit_reference(
            (tw_edit_string){job.queries + *query * size, m, size, false},
            (tw_edit_string){job.targets + *target * size, (int32_t)(target[1] - target[0]), size,
                             false},
            (tw_edit_rule){batch->options.mode, false, job.iupac}, batch->columns, NULL);
        const bool over = match.distance > batch->options.limit;
        const tw_align_task task = {
            *query, *target + match.start, m, match.end - match.start, match.distance, 0, 0};
        batch->distances[i] = over ? TW_OVER_LIMIT : match.distance;
        if (!(batch->cigars[i] =
                  tw_align_reference_cigar(&job, over ? &(tw_align_task){0} : &task))) {
            destroy(batch);
            return NULL;
        }
    }
    return batch;
}

static tw_status check(tw_context *context, const void *untyped, const tw_variant *variant,
                       int round) {
    const test_case *batch = untyped;
    tw_trial call = tw_trial_begin(context, variant, round);
    tw_strings sides[2];
    for (int side = 0; side < 2; side++)
        sides[side] =
            tw_trial_side(&call, batch->symbol_size,
                          (tw_strings){batch->symbols[side], batch->offsets[side], PAIRS});
    const tw_edit_results results = {
        sizeof results,
        tw_trial_array(&call, "the distances", sizeof(int64_t), PAIRS, NULL, batch->distances),
        NULL, NULL};
    tw_strings cigars;
    tw_status status = call.status ? call.status
                                   : tw_align(context, call.memory, &sides[0], &sides[1],
                                              &batch->options, &results, &cigars);
    for (int i = 0; status == TW_OK && i < PAIRS; i++) {
        const char *cigar = (const char *)cigars.symbols + cigars.offsets[i];
        const int length = (int)(cigars.offsets[i + 1] - cigars.offsets[i]);
        if ((int)strlen(batch->cigars[i]) != length ||
            memcmp(cigar, batch->cigars[i], (size_t)length) != 0)
            status = TW_FAIL(context, TW_ERROR_MISMATCH, "pair %d: the CIGAR is %.*s, not %.150s",
                             i, TW_MIN(length, 150), cigar, batch->cigars[i]);
    }
    return tw_trial_end(&call, status);
}

const tw_test_cases tw_align_test_cases = {TW_COUNT(alphabets) * MODES, create, check, destroy};
