#include "jobs.h"

#include <math.h>
#include <sys/mman.h>

#include "primitive/values.h"

struct draft {
    tw_context *on;
    uint64_t random;
    int64_t bytes;
    uint64_t digest;
    char *free;
};

static void *room(draft *own, int64_t bytes) {
    void *start = own->free;
    own->free += bytes / 64 * 64 + 64;
    return start;
}

static int64_t below(draft *own, int64_t end) {
    return (int64_t)(tw_random(&own->random) % (uint64_t)end);
}

static uint64_t digest_of(uint64_t digest, const void *data, int64_t bytes) {
    for (int64_t i = 0; data && i < bytes; i++)
        digest = (digest ^ ((const uint8_t *)data)[i]) * UINT64_C(0x100000001B3) + 1;
    return digest;
}

static void note(draft *own, const void *data, int64_t bytes) {
    own->digest = digest_of(own->digest, data, bytes);
}

/* ---- Numbers ---- */

/* Of any magnitude, or only a few values, and now and then with zeros and NaNs of both signs. */
static void *numbers(draft *own, tw_type type, int64_t count) {
    static const double specials[] = {0.0, -0.0, NAN, -NAN, INFINITY};
    void *values = room(own, count * tw_type_size(type));
    const bool few = below(own, 3) == 0;
    const int64_t rarity = below(own, 3) ? INT64_MAX : 1 + count / 50;
    for (int64_t i = 0; i < count; i++) {
        const uint64_t bits = few ? (uint64_t)below(own, 5) : tw_random(&own->random);
        const double real = below(own, rarity) == 0 ? specials[below(own, TW_COUNT(specials))]
                            : few                   ? (double)bits
                                  : ldexp((double)(int64_t)bits, (int)below(own, 40) - 80);
        tw_set_value(values, tw_type_size(type), i,
                     tw_is_float(type) ? tw_from_double(type, real) : (tw_value){bits});
    }
    return values;
}

/* None, short ones, or long ones among short and empty ones. */
static tw_segments segments(draft *own, int64_t count) {
    const int64_t kind = below(own, 3);
    int64_t *offsets = room(own, (4 * count + 100) * (int64_t)sizeof *offsets);
    tw_segments all = {kind ? offsets : NULL, 0};
    for (; kind && offsets[all.count] < count; all.count++) {
        const int64_t length = below(own, kind == 2 && below(own, 4) == 0 ? count / 2 + 2 : 9);
        offsets[all.count + 1] = TW_MIN(offsets[all.count] + length, count);
    }
    return all;
}

static tw_status scan(draft *own) {
    const tw_type type = (tw_type)below(own, 6);
    const int64_t count = own->bytes / tw_type_size(type) + below(own, 100);
    void *input = numbers(own, type, count);
    void *output = below(own, 2) ? input : room(own, count * tw_type_size(type));
    tw_scan_options options = TW_SCAN_OPTIONS_INIT;
    options.op = (tw_scan_op)(below(own, 4) % 3);
    options.exclusive = (int)below(own, 2);
    options.segments = segments(own, count);
    const tw_status status = tw_scan(own->on, TW_MEMORY_HOST, type, count, input, output, &options);
    note(own, output, count * tw_type_size(type));
    return status;
}

static tw_status compact(draft *own) {
    const tw_type type = (tw_type)below(own, 6);
    const int64_t count = own->bytes / 4 + below(own, 100);
    const void *input = numbers(own, type, count);
    tw_compact_options options = TW_COMPACT_OPTIONS_INIT;
    options.keep = below(own, 2) ? TW_KEEP_MASK : (tw_keep)below(own, 6);
    options.value = tw_get_value(input, tw_type_size(type), 0);
    options.partition = (int)below(own, 2);
    uint8_t *mask = room(own, count);
    for (int64_t i = 0; i < count; i++)
        mask[i] = (uint8_t)below(own, 3);
    options.mask = options.keep == TW_KEEP_MASK ? mask : NULL;
    const int64_t wanted = below(own, 7) % 4;
    tw_compact_results results = {sizeof results, room(own, 8),
                                  wanted == 1 ? NULL : room(own, 8 * count),
                                  wanted == 2 ? NULL : room(own, 8 * count)};
    if (wanted == 3)
        results.values = results.indices = NULL;
    const tw_status status =
        tw_compact(own->on, TW_MEMORY_HOST, type, count, input, &options, &results);
    note(own, results.kept, 8);
    note(own, results.values, count * tw_type_size(type));
    note(own, results.indices, count * 8);
    return status;
}

static tw_status sort(draft *own) {
    const tw_type type = (tw_type)below(own, 6);
    const int64_t count = own->bytes / tw_type_size(type) + below(own, 100);
    const int64_t kind = below(own, 3);
    const int64_t place = below(own, kind ? 3 : 2);
    const size_t size = kind == 1 && below(own, 2) ? 4 : 8;
    void *keys = numbers(own, type, count);
    void *sorted = place == 0 ? keys : place == 1 ? room(own, 8 * count) : NULL;
    void *values = numbers(own, TW_UINT64, count);
    void *second = below(own, 2) ? values : room(own, 8 * count);
    tw_sort_options options = TW_SORT_OPTIONS_INIT;
    options.descending = (int)below(own, 2);
    options.segments = segments(own, count);
#define KEYS own->on, TW_MEMORY_HOST, type, count, keys, sorted
    const tw_status status = kind == 0   ? tw_sort(KEYS, &options)
                             : kind == 1 ? tw_sort_pairs(KEYS, size, values, second, &options)
                                         : tw_sort_indices(KEYS, second, &options);
    note(own, sorted, count * tw_type_size(type));
    note(own, second, 8 * count);
    return status;
}

static tw_status max_plus(draft *own) {
    static const tw_type types[] = {TW_INT32, TW_FLOAT32, TW_FLOAT64};
    const tw_type type = types[below(own, 3)];
    const int64_t depth = below(own, 40);
    const int64_t columns = 1 + below(own, below(own, 2) ? 30 : own->bytes / 256 + 1);
    const int64_t rows = 1 + own->bytes / 4 / (columns + depth);
    const void *a = numbers(own, type, rows * depth);
    const void *b = numbers(own, type, depth * columns);
    void *c = room(own, 8 * rows * columns);
    const tw_status status =
        tw_max_plus(own->on, TW_MEMORY_HOST, type, rows, columns, depth, a, b, c);
    note(own, c, rows * columns * tw_type_size(type));
    return status;
}

/* ---- Strings ---- */

/* Stretches of one short text, with a few changes, so that many are near each other. */
static tw_strings strings(draft *own, int64_t count, int64_t longest, int size, uint64_t text) {
    int64_t *offsets = room(own, 8 * (count + 1));
    void *symbols = room(own, (count * longest + 3) * size);
    offsets[0] = 3;
    for (int64_t i = 0; i < count; i++) {
        const uint64_t start = text + (uint64_t)below(own, 12);
        const int64_t length =
            below(own, 8) ? longest - below(own, longest / 8 + 1) : below(own, longest);
        for (int64_t k = 0, at = offsets[i]; k < length; k++, at++) {
            const uint8_t base =
                (uint8_t) "ACGT"[below(own, 16) ? hash((int64_t)start + k) % 4 : 0];
            if (size == 1)
                ((uint8_t *)symbols)[at] = base;
            else
                ((uint32_t *)symbols)[at] = base * 1000U;
        }
        offsets[i + 1] = offsets[i] + length;
    }
    return (tw_strings){symbols, offsets, count};
}

static tw_status compare(draft *own, bool aligns) {
    tw_edit_options options = TW_EDIT_OPTIONS_INIT;
    options.mode = (tw_edit_mode)below(own, 3);
    options.symbols = below(own, 4) ? TW_SYMBOLS_BYTES : TW_SYMBOLS_UINT32;
    const int size = options.symbols == TW_SYMBOLS_BYTES ? 1 : 4;
    const int64_t longest = below(own, 2) ? 60 : TW_MIN(1500, own->bytes / 16);
    options.limit = below(own, 2) ? TW_NO_LIMIT : longest / 6;
    const int64_t count = own->bytes / 2 / longest / size + 1;
    const tw_strings queries = strings(own, count, longest, size, 0);
    const tw_strings targets = strings(own, below(own, 3) ? count : 1, longest, size, 0);
    int64_t *found = room(own, 24 * count);
    const tw_edit_results results = {sizeof results, found, found + count,
                                     below(own, 2) ? found + 2 * count : NULL};
    tw_strings cigars;
#define PAIRS own->on, TW_MEMORY_HOST, &queries, &targets, &options, &results
    const tw_status status = aligns ? tw_align(PAIRS, &cigars) : tw_edit_batch(PAIRS);
    note(own, found, 24 * count);
    if (aligns && status == TW_OK) {
        note(own, cigars.offsets, 8 * (count + 1));
        note(own, cigars.symbols, cigars.offsets[count]);
    }
    return status;
}

static tw_status edit(draft *own) {
    return compare(own, false);
}

static tw_status align(draft *own) {
    return compare(own, true);
}

/* Hit by hit, since the blocks may differ. */
static int note_hits(void *own, const tw_hits *hits) {
    for (int64_t i = 0; i < hits->count; i++) {
        const int64_t *columns[] = {hits->queries, hits->targets, hits->distances, hits->starts,
                                    hits->ends};
        for (int column = 0; column < TW_COUNT(columns); column++)
            note(own, tw_past(columns[column], 8 * i), 8);
        note(own, hits->reversed + i, 1);
        if (hits->cigars.count)
            note(own, tw_past(hits->cigars.symbols, hits->cigars.offsets[i]),
                 hits->cigars.offsets[i + 1] - hits->cigars.offsets[i]);
    }
    return 0;
}

static tw_status search(draft *own) {
    tw_search_options options = TW_SEARCH_OPTIONS_INIT;
    options.mode = (tw_edit_mode)below(own, 3);
    options.both_strands = (int)below(own, 2);
    options.symbols = options.both_strands || below(own, 2) ? TW_SYMBOLS_BYTES : TW_SYMBOLS_UINT32;
    options.top = below(own, 2) ? below(own, 20) : 0;
    options.best = below(own, 3) == 0;
    options.limit = (options.top || options.best) && below(own, 2) ? TW_NO_LIMIT : below(own, 3);
    options.starts = (int)below(own, 2);
    options.cigars = below(own, 3) == 0;
    const int size = options.symbols == TW_SYMBOLS_BYTES ? 1 : 4;
    const bool itself = below(own, 3) == 0 && !options.best;
    const int64_t longest = options.mode == TW_EDIT_INFIX && !itself ? 400 : 40;
    const int64_t few = (int64_t)sqrt((double)own->bytes);
    const tw_strings queries = strings(own, itself ? 2 * few : few / 8 + 1, 40, size, 0);
    const tw_strings targets = strings(own, own->bytes / 8 / longest + 1, longest, size, 0);
    options.first_query = below(own, 2) * below(own, queries.count / 4 + 1);
    return tw_search(own->on, TW_MEMORY_HOST, &queries, itself ? NULL : &targets, &options,
                     note_hits, own);
}

static tw_status matrix(draft *own) {
    tw_edit_options options = TW_EDIT_OPTIONS_INIT;
    options.mode = (tw_edit_mode)below(own, 3);
    options.limit = below(own, 2) ? TW_NO_LIMIT : 6;
    const int64_t size = 1 << below(own, 4);
    const int64_t rows = 1 + below(own, own->bytes / (below(own, 2) ? 100 : 20000) + 1);
    const tw_strings queries = strings(own, rows, 30, 1, 0);
    const tw_strings targets = strings(own, own->bytes / (rows * size + 30) + 1, 30, 1, 0);
    void *distances = room(own, rows * targets.count * size);
    const tw_status status = tw_edit_matrix(own->on, TW_MEMORY_HOST, &queries, &targets, &options,
                                            (size_t)size, distances);
    note(own, distances, rows * targets.count * size);
    return status;
}

/* ---- The others ---- */

static double *fractions(draft *own, int64_t count, double scale) {
    double *values = room(own, 8 * count);
    for (int64_t i = 0; i < count; i++)
        values[i] = scale * tw_random_fraction(&own->random);
    return values;
}

static tw_status viterbi(draft *own) {
    static const int sizes[] = {2, 7, 20, 45};
    tw_hmm model = TW_HMM_INIT;
    model.states = sizes[below(own, TW_COUNT(sizes))];
    model.transitions = fractions(own, model.states * model.states, 1);
    model.symbols = 5;
    double *emissions = fractions(own, model.states * model.symbols, 1);
    model.emissions = emissions;
    for (int state = 0; state < model.states; state++)
        emissions[state * model.symbols + 4] = 0;
    tw_observations observed = TW_OBSERVATIONS_INIT;
    observed.kind = below(own, 2) ? TW_OBSERVED_SYMBOLS : TW_OBSERVED_LIKELIHOODS;
    observed.steps = own->bytes / (observed.kind == TW_OBSERVED_SYMBOLS ? 8 : 8 * model.states) + 1;
    observed.sequences = segments(own, observed.steps);
    int32_t *symbols = room(own, 4 * observed.steps);
    for (int64_t step = 0; step < observed.steps; step++)
        symbols[step] = (int32_t)below(own, 4);
    if (observed.sequences.count)
        symbols[below(own, observed.steps)] = 4; /* which no state emits */
    observed.values = observed.kind == TW_OBSERVED_SYMBOLS
                          ? (void *)symbols
                          : fractions(own, observed.steps * model.states, 1);
    const int64_t count = TW_MAX(observed.sequences.count, 1);
    const tw_viterbi_options options = {sizeof options, (tw_grid)below(own, 3), 0};
    const tw_viterbi_results results = {sizeof results, room(own, 4 * observed.steps),
                                        1U << below(own, 3), room(own, 8 * count),
                                        room(own, 8 * count)};
    const tw_status status =
        tw_viterbi(own->on, TW_MEMORY_HOST, &model, &observed, &options, &results);
    note(own, results.paths, observed.steps * (int64_t)results.state_size);
    note(own, results.log_probabilities, 8 * count);
    note(own, results.dead_ends, 8 * count);
    return status == TW_NO_PATH ? TW_OK : status;
}

static tw_status pairs(draft *own) {
    enum { BINS = 4, PATCHES = 3, ROWS = 1 + PATCHES };
    static const double edges[BINS + 1] = {0, 0.05, 0.1, 0.2, 0.4};
    const tw_pair_options options = {sizeof options, edges, BINS, .patches = PATCHES};
    tw_catalogue sides[] = {TW_CATALOGUE_INIT, TW_CATALOGUE_INIT};
    double centres[2][PATCHES];
    for (tw_catalogue *side = sides; side < sides + 2; side++) {
        side->count = own->bytes / 64 + 10;
        side->ra = fractions(own, side->count, 20);
        side->dec = fractions(own, side->count, 20);
        side->weights = below(own, 2) ? fractions(own, side->count, 3) : NULL;
        int32_t *labels = room(own, 4 * side->count);
        tw_status status = side == sides
                               ? tw_find_patches(own->on, side, PATCHES, 1, centres[0], centres[1])
                               : TW_OK;
        if (status ||
            (status = tw_assign_patches(own->on, side, PATCHES, centres[0], centres[1], labels)))
            return status;
        side->patches = labels;
    }
    const tw_pair_counts counts = {sizeof counts, room(own, 8 * ROWS * BINS),
                                   room(own, 8 * ROWS * BINS), room(own, 8 * ROWS)};
    const tw_status status = tw_count_pairs(own->on, TW_MEMORY_HOST, sides,
                                            below(own, 2) ? sides + 1 : NULL, &options, &counts);
    note(own, counts.pairs, 8 * ROWS * BINS);
    note(own, counts.weighted, 8 * ROWS * BINS);
    note(own, counts.norms, 8 * ROWS);
    return status;
}

const job jobs[] = {{"scan", scan},        {"compact", compact}, {"sort", sort},
                    {"maxplus", max_plus}, {"edit", edit},       {"align", align},
                    {"search", search},    {"matrix", matrix},   {"viterbi", viterbi},
                    {"pairs", pairs},      {NULL, NULL}};

tw_status run_job(const job *which, tw_context *on, uint64_t seed, int64_t bytes,
                  uint64_t *digest) {
    const size_t arena_bytes = 64 * (size_t)bytes + (1 << 20);
    char *arena = mmap(NULL, arena_bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (arena == MAP_FAILED)
        abort();
    draft own = {on, hash((int64_t)seed), bytes, 0, arena};
    const tw_status status = which->run(&own);
    munmap(arena, arena_bytes);
    *digest = own.digest;
    return status;
}

uint64_t right_digest(const job *which, uint64_t seed, int64_t bytes) {
    tw_context *plain = tw_create();
    uint64_t digest;
    assert_int_equal(tw_set_device(plain, TW_DEVICE_CPU, 0), TW_OK);
    if (run_job(which, plain, seed, bytes, &digest) != TW_OK)
        fail_msg("%s: %s", which->name, tw_message(plain));
    tw_destroy(plain);
    return digest;
}
