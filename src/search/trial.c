#include "search/trial.h"

#include <stdlib.h>
#include <string.h>

#include "core/random.h"

static const struct {
    const char *letters; /* or else any symbol with the bits of `mask` */
    const char *complements;
    uint32_t mask;
    tw_symbols symbols;
    bool swaps, iupac;
} alphabets[] = {
    {"ACGT", "TGCA", 0, TW_SYMBOLS_BYTES, false, false},
    {"eeeettaaoinshrdlucmfwy'", NULL, 0, TW_SYMBOLS_BYTES, false, false},
    {"ACGTACGTACGTacguRYSWKMBDHVN-", "TGCATGCATGCAtgcaYRSWMKVHDBN-", 0, TW_SYMBOLS_BYTES, false,
     true},
    {"ACGTACGTN", "TGCATGCAN", 0, TW_SYMBOLS_BYTES, true, false},
    {NULL, NULL, 0xFF, TW_SYMBOLS_BYTES, true, false},
    {NULL, NULL, 0x80010103, TW_SYMBOLS_UINT32, false, false},
    {NULL, NULL, 0xF1F0, TW_SYMBOLS_UINT32, false, false},
    {NULL, NULL, 0x103FF, TW_SYMBOLS_UINT32, true, false},
};

/* Words, reads, and a few strings that pass the longest shape of a sweep. */
static const struct {
    int queries, longest_query, targets, longest_target;
} sizes[] = {{40, 20, 290, 20}, {12, 200, 36, 200}, {6, 0, 3, 1300}};
static const int long_queries[] = {31,  32,  33,  64,  65,  97,  128,  129,
                                   192, 255, 257, 385, 513, 769, 1024, 1025};

enum { MODES = 3 };
_Static_assert(TW_COUNT(alphabets) * TW_COUNT(sizes) * MODES == TW_SEARCH_TRIALS, "all kinds");

typedef struct {
    int alphabet;
    uint64_t random;
} generator;

static uint32_t random_symbol(generator *source) {
    const char *letters = alphabets[source->alphabet].letters;
    return letters ? (uint32_t)letters[tw_random_below(&source->random, (int)strlen(letters))]
                   : (uint32_t)tw_random(&source->random) & alphabets[source->alphabet].mask;
}

/* A string of `length` symbols, or a copy of one of `others` with a few edits, within that length
 * in infix mode. */
static void add_string(generator *source, tw_trial_strings *to, int length,
                       const tw_trial_strings *others, tw_edit_mode mode) {
    uint32_t *string = to->symbols + to->offsets[to->count];
    const int64_t other = others->count ? tw_random_below(&source->random, (int)others->count) : 0;
    const int copied =
        others->count && tw_random_below(&source->random, 3) ? tw_trial_length(others, other) : 0;
    const int rarity = 4 << tw_random_below(&source->random, 5);
    const int start = copied && mode == TW_EDIT_INFIX && length > copied
                          ? tw_random_below(&source->random, length - copied + 1)
                          : 0;
    int used = 0;
    while (used < start)
        string[used++] = random_symbol(source);
    for (int i = 0; i < copied && used < start + copied + 8; i++) {
        const int roll = tw_random_below(&source->random, 4 * rarity);
        if (roll < 2) /* a substitution or an insertion */
            string[used++] = random_symbol(source);
        if (roll == 1 || roll > 2)
            string[used++] = others->symbols[others->offsets[other] + i];
        if (roll == 3 && used > 1) {
            string[used - 1] = string[used - 2];
            string[used - 2] = others->symbols[others->offsets[other] + i];
        }
    }
    while ((!copied || mode != TW_EDIT_GLOBAL) && used < length)
        string[used++] = random_symbol(source);
    to->offsets[to->count + 1] = to->offsets[to->count] + used;
    to->count++;
}

static void reverse(const tw_trial_strings *queries, int alphabet, tw_trial_strings *reversed) {
    const char *letters = alphabets[alphabet].letters;
    *reversed = *queries;
    for (const int64_t *ends = queries->offsets; ends < queries->offsets + queries->count; ends++)
        for (int64_t i = ends[0]; i < ends[1]; i++)
            reversed->symbols[ends[0] + ends[1] - 1 - i] =
                (uint32_t)alphabets[alphabet]
                    .complements[strchr(letters, (int)queries->symbols[i]) - letters];
}

static tw_edit_string string_at(const tw_trial_strings *strings, int64_t index) {
    return (tw_edit_string){strings->symbols + strings->offsets[index],
                            tw_trial_length(strings, index), 4, false};
}

static bool list_candidates(tw_search_trial *trial) {
    const tw_edit_rule rule = {trial->options.mode, trial->options.swaps, trial->options.iupac};
    const tw_trial_strings *targets = &trial->targets;
    const int64_t each =
        targets->count + (rule.mode == TW_EDIT_INFIX ? targets->offsets[targets->count] : 0);
    int64_t *columns = malloc(TW_EDIT_REFERENCE_COLUMNS * TW_TRIAL_SYMBOLS * sizeof *columns);
    tw_edit_match *ends = malloc(TW_TRIAL_SYMBOLS * sizeof *ends);
    trial->candidates =
        columns && ends
            ? malloc((size_t)(2 * trial->queries.count * each) * sizeof *trial->candidates)
            : NULL;
    for (int32_t query = 0; trial->candidates && query < trial->queries.count; query++) {
        for (int32_t target = 0; target < targets->count; target++) {
            for (int32_t reversed = 0; reversed <= trial->options.both_strands; reversed++) {
                const tw_edit_match best = tw_edit_reference(
                    string_at(reversed ? &trial->reversed : &trial->queries, query),
                    string_at(targets, target), rule, columns, ends);
                for (int32_t end = 0;
                     end <= (rule.mode == TW_EDIT_INFIX ? tw_trial_length(targets, target) : 0);
                     end++)
                    trial->candidates[trial->count++] = (tw_trial_candidate){
                        query, target, reversed, rule.mode == TW_EDIT_INFIX ? ends[end] : best};
            }
        }
    }
    free(columns);
    free(ends);
    return trial->candidates;
}

void *tw_search_draw_trial(int index, uint64_t seed) {
    tw_search_trial *trial = calloc(1, sizeof *trial);
    if (!trial)
        return NULL;
    generator source = {index / MODES % TW_COUNT(alphabets), seed * 1000 + (uint64_t)index};
    const int size = index / MODES / TW_COUNT(alphabets);
    tw_search_options *options = &trial->options;
    *options = (tw_search_options)TW_SEARCH_OPTIONS_INIT;
    options->mode = (tw_edit_mode)(index % MODES);
    options->symbols = alphabets[source.alphabet].symbols;
    options->swaps = alphabets[source.alphabet].swaps;
    options->iupac = alphabets[source.alphabet].iupac;
    options->both_strands = alphabets[source.alphabet].complements != NULL;

    trial->self = index % 4 == 1 && size < 2;
    trial->queries.offsets[0] = 3; /* strings need not start at 0 */
    const int longest = size == 1 && source.alphabet > 5 ? 120 : sizes[size].longest_query;
    for (int i = 0; i < sizes[size].queries; i++) {
        const int most_kinds = index % 2 ? TW_COUNT(long_queries) : 10;
        const int length = longest ? tw_random_below(&source.random, longest + 1)
                                   : long_queries[(index + 3 * i) % most_kinds];
        add_string(&source, &trial->queries, length,
                   trial->self ? &trial->queries : &trial->targets, TW_EDIT_GLOBAL);
    }
    /* Every end of many targets would make too many candidates. */
    for (int i = 0;
         i < TW_MIN(sizes[size].targets,
                    options->mode == TW_EDIT_INFIX ? 70 / (size + 1) / (size + 1) : INT32_MAX);
         i++)
        add_string(&source, &trial->targets,
                   tw_random_below(&source.random, sizes[size].longest_target + 1), &trial->queries,
                   options->mode);
    if (trial->self)
        trial->targets = trial->queries;
    if (options->both_strands)
        reverse(&trial->queries, source.alphabet, &trial->reversed);
    if (!list_candidates(trial)) {
        tw_search_free_trial(trial);
        return NULL;
    }
    tw_trial_strings *const all[] = {&trial->queries, &trial->reversed, &trial->targets};
    for (int s = 0; options->symbols == TW_SYMBOLS_BYTES && s < TW_COUNT(all); s++)
        for (int i = 0; i < TW_TRIAL_SYMBOLS; i++)
            ((uint8_t *)all[s]->symbols)[i] = (uint8_t)all[s]->symbols[i];
    return trial;
}

void tw_search_free_trial(void *trial) {
    free(((tw_search_trial *)trial)->candidates);
    free(trial);
}
