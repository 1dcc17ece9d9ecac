/* The self-test of searches: picks a trial's hits from its candidates as truewarp.h defines them,
 * and compares. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "align/cigar.h"
#include "core/random.h"
#include "primitive/trial.h"
#include "search/trial.h"
#include "search/variants.h"

typedef struct {
    const tw_search_trial *trial;
    tw_search_options options;
    tw_trial_candidate *hits;
    int64_t count, matched;
    bool wrong;
} answer;

static bool passes(const answer *expected, const tw_trial_candidate *candidate) {
    const tw_search_options *options = &expected->options;
    const tw_search_trial *trial = expected->trial;
    const bool global = options->mode == TW_EDIT_GLOBAL;
    const bool once = global && !options->top && !options->best;
    const int32_t m = tw_trial_length(&trial->queries, candidate->query);
    const double length =
        TW_MAX(m, global ? tw_trial_length(&trial->targets, candidate->target) : 0);
    if (trial->self &&
        (once ? candidate->target <= candidate->query : candidate->target == candidate->query))
        return false;
    return candidate->match.distance <= options->limit &&
           (length == 0 ||
            (length - candidate->match.distance) / length >= options->least_similarity);
}

static int by_rank(const void *first, const void *second) {
    const tw_trial_candidate *a = first;
    const tw_trial_candidate *b = second;
    const int differences[] = {a->query - b->query, a->match.distance - b->match.distance,
                               a->target - b->target, a->reversed - b->reversed};
    for (int i = 0; i < TW_COUNT(differences); i++)
        if (differences[i])
            return differences[i];
    return a->match.end - b->match.end;
}

static void pick_hits(answer *expected) {
    const tw_search_options *options = &expected->options;
    tw_trial_candidate *hits = expected->hits;
    int64_t count = 0;
    for (int64_t i = 0; i < expected->trial->count; i++)
        if (passes(expected, &expected->trial->candidates[i]))
            hits[count++] = expected->trial->candidates[i];
    if (options->top || options->best)
        qsort(hits, (size_t)count, sizeof *hits, by_rank);
    tw_trial_candidate first = {.query = -1};
    for (int64_t i = 0, rank = 0; i < count; i++, rank++) {
        if (hits[i].query != first.query)
            first = hits[i], rank = 0;
        if ((!options->top || rank < options->top) &&
            (!options->best || hits[i].match.distance == first.match.distance))
            hits[expected->count++] = hits[i];
    }
}

static bool has_cigar(const tw_search_trial *trial, const tw_trial_candidate *hit,
                      const tw_strings *cigars, int64_t index) {
    const tw_trial_strings *queries = hit->reversed ? &trial->reversed : &trial->queries;
    const tw_edit_job job = {.queries = (const uint8_t *)queries->symbols,
                             .targets = (const uint8_t *)trial->targets.symbols,
                             .symbol_size = trial->options.symbols == TW_SYMBOLS_BYTES ? 1 : 4,
                             .iupac = trial->options.iupac};
    const tw_align_task task = {queries->offsets[hit->query],
                                trial->targets.offsets[hit->target] + hit->match.start,
                                tw_trial_length(queries, hit->query),
                                hit->match.end - hit->match.start,
                                hit->match.distance,
                                0,
                                0};
    char *expected = tw_align_reference_cigar(&job, &task);
    const size_t length = (size_t)(cigars->offsets[index + 1] - cigars->offsets[index]);
    const bool same =
        expected && strlen(expected) == length &&
        memcmp(expected, (const char *)cigars->symbols + cigars->offsets[index], length) == 0;
    free(expected);
    return same;
}

static int compare_hits(void *user, const tw_hits *hits) {
    answer *expected = user;
    const bool starts = expected->options.starts || expected->options.cigars;
    const bool ends = starts || expected->options.mode == TW_EDIT_INFIX;
    for (int64_t i = 0; i < hits->count; i++, expected->matched++) {
        const tw_trial_candidate *hit = &expected->hits[expected->matched];
        /* The reference is slow, so it sees the first CIGARs and a few of the rest. */
        const bool aligned =
            expected->options.cigars && (expected->matched < 20 || i % (hits->count / 8 + 1) == 0);
        if (expected->matched == expected->count || hits->queries[i] != hit->query ||
            hits->targets[i] != hit->target || hits->reversed[i] != hit->reversed ||
            hits->distances[i] != hit->match.distance ||
            (starts && hits->starts[i] != hit->match.start) ||
            (ends && hits->ends[i] != hit->match.end) ||
            (aligned && !has_cigar(expected->trial, hit, &hits->cigars, i)))
            return expected->wrong = true;
    }
    return 0;
}

static tw_strings place_strings(tw_trial *call, const tw_search_trial *trial,
                                const tw_trial_strings *strings) {
    const int size = trial->options.symbols == TW_SYMBOLS_BYTES ? 1 : 4;
    return tw_trial_side(call, size,
                         (tw_strings){strings->symbols, strings->offsets, strings->count});
}

static tw_status check_hits(tw_trial *call, answer *expected, const tw_strings sides[2]) {
    const tw_search_options *options = &expected->options;
    pick_hits(expected);
    tw_status status = call->status ? call->status
                                    : tw_search(call->context, call->memory, &sides[0],
                                                expected->trial->self ? NULL : &sides[1], options,
                                                compare_hits, expected);
    if (expected->wrong || (status == TW_OK && expected->matched != expected->count))
        status = TW_FAIL(call->context, TW_ERROR_MISMATCH,
                         "hit %" PRId64 " of %" PRId64 " is wrong, with limit %" PRId64
                         ", similarity %g, top %" PRId64 " and best %d",
                         expected->matched, expected->count, options->limit,
                         options->least_similarity, options->top, options->best);
    return status;
}

static tw_status check_matrix(tw_trial *call, const answer *expected, const tw_strings sides[2],
                              int size) {
    const tw_search_trial *trial = expected->trial;
    const tw_search_options *given = &expected->options;
    const tw_edit_options options = {sizeof options, given->mode,  given->symbols,
                                     given->limit,   given->swaps, given->iupac};
    void *cells = expected->hits; /* which has more than enough room */
    for (int64_t i = 0, cell = 0; i < trial->count; cell++) {
        const tw_trial_candidate *first = &trial->candidates[i];
        int64_t least = TW_MIN(options.limit, TW_MAX_LENGTH) + 1;
        for (const tw_trial_candidate *own = first;
             i < trial->count && own->query == first->query && own->target == first->target;
             own++, i++)
            least = own->reversed ? least : TW_MIN(least, own->match.distance);
        tw_search_write(cells, size, cell, (int32_t)least);
    }
    void *matrix =
        tw_trial_array(call, "the distances", size, sides[0].count * sides[1].count, NULL, cells);
    return call->status ? call->status
                        : tw_edit_matrix(call->context, call->memory, &sides[0], &sides[1],
                                         &options, (size_t)size, matrix);
}

static tw_search_options draw_options(const tw_search_trial *trial, uint64_t *random) {
    static const int tops[] = {0, 0, 0, 1, 2, 5, 40};
    tw_search_options options = trial->options;
    const int32_t some =
        trial->candidates[tw_random_below(random, (int)trial->count)].match.distance;
    const int64_t limits[] = {TW_NO_LIMIT, some, some / 2, some / 8, tw_random_below(random, 4)};
    options.limit = limits[tw_random_below(random, TW_COUNT(limits))];
    options.least_similarity = tw_random_below(random, 4) ? 0 : tw_random_below(random, 11) / 10.0;
    options.top = tops[tw_random_below(random, TW_COUNT(tops))];
    options.best = tw_random_below(random, 5) == 0;
    /* Every end of every target is a long list to align. */
    const bool few =
        options.mode != TW_EDIT_INFIX || options.top || options.best || options.limit <= some / 2;
    options.starts = few && tw_random_below(random, 2);
    options.cigars = few && !options.swaps && tw_random_below(random, 3) == 0;
    return options;
}

static tw_status check(tw_context *context, const void *untyped, const tw_variant *variant,
                       int round) {
    const tw_search_trial *trial = untyped;
    tw_status status = TW_OK;
    /* A variant with settings has a turn for each, and the others take several at once. */
    for (int turns = variant->parameters[0].name || variant->run == tw_search_run_reference ? 1 : 4;
         turns && !status; turns--) {
        uint64_t random = (uint64_t)trial->count << 20 | (uint64_t)(4 * round + turns);
        answer expected = {.trial = trial, .options = draw_options(trial, &random)};
        if (!(expected.hits = malloc((size_t)(trial->count + 1) * sizeof *expected.hits)))
            return TW_OUT_OF_MEMORY(context);
        tw_trial call = tw_trial_begin(context, variant, round + turns);
        const tw_strings sides[] = {place_strings(&call, trial, &trial->queries),
                                    place_strings(&call, trial, &trial->targets)};
        const bool matrix = variant->run != tw_search_run_sieve && (round + turns) % 4 == 0;
        const int size = expected.options.limit < 255 && round % 2 ? 1 : 2 << round % 3;
        status = tw_trial_end(&call, matrix ? check_matrix(&call, &expected, sides, size)
                                            : check_hits(&call, &expected, sides));
        free(expected.hits);
    }
    return status;
}

const tw_test_cases tw_search_test_cases = {TW_SEARCH_TRIALS, tw_search_draw_trial, check,
                                            tw_search_free_trial};
