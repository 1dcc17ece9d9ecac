/* Lays a model's transitions out in tiles, as viterbi/cpu/kernels.h describes them. */
#include <stdlib.h>

#include "viterbi/cpu/template/values.h"

/* Whether any way is allowed into a stripe from a vector of states. */
TW_ALWAYS_INLINE bool has_ways(tw_numbers transitions, int64_t states, int source, int stripe) {
    const int targets = (int)TW_MIN(states - stripe * STRIPE, STRIPE);
    int64_t ways = 0;
    for (int from = source; !ways && from < TW_MIN(source + WIDTH, states); from++)
        for (int to = 0; to < targets; to++)
            ways += tw_is_allowed(transitions.logs,
                                  tw_number(transitions, from * states + stripe * STRIPE + to));
    return ways;
}

/* Sets `places`, [vector of states][stripe], to the number of each tile or to -1. */
static void find_tiles(const tw_scores *scores, int threads, tw_tiles *tiles, int32_t *places) {
    const int groups = TW_CEIL_DIV(scores->states, WIDTH);
    const int64_t stripes = tiles->stripes;
#pragma omp parallel for num_threads(threads) if (threads > 1)
    for (int group = 0; group < groups; group++)
        for (int stripe = 0; stripe < stripes; stripe++)
            places[group * stripes + stripe] =
                has_ways(scores->transitions, scores->states, group * WIDTH, stripe);
    int32_t count = 0;
    for (int stripe = 0; stripe < stripes; stripe++) {
        for (int32_t *place = places + stripe; place < places + groups * stripes; place += stripes)
            *place = *place ? count++ : -1;
        tiles->firsts[stripe + 1] = count;
    }
}

static void fill_tile(const tw_scores *scores, const tw_tiles *tiles, int source, int stripe,
                      int64_t tile) {
    const int64_t states = scores->states;
    const int targets = (int)TW_MIN(states - stripe * STRIPE, STRIPE);
    value *rows = (value *)tiles->rows + tile * WIDTH * STRIPE;
    tiles->sources[tile] = source;
    for (int from = 0; from < WIDTH; from++) {
        double room[STRIPE];
        vector *row = (vector *)(rows + from * STRIPE);
        if (source + from < states) {
            const double *given = TW_SIMD_NAME(tw_scores_of)(
                scores->transitions, (source + from) * states + stripe * STRIPE, targets, room);
            raise_row(given, targets, scores->scale, scores->transition_top, FLOOR, room,
                      (value *)row);
        } else {
            for (int v = 0; v < TW_STRIPE_VECTORS; v++)
                row[v] = splat(FLOOR);
        }
    }
    const int64_t first = tiles->firsts[stripe];
    const int64_t count = tiles->firsts[stripe + 1] - first;
    vector *columns = (vector *)tiles->columns + first * STRIPE + (tile - first);
    vector top = splat(FLOOR);
    for (int to = 0; to < STRIPE; to++) {
        vector column;
        for (int from = 0; from < WIDTH; from++)
            column[from] = rows[from * STRIPE + to];
        columns[to * count] = column;
        top = higher(column, top);
    }
    ((vector *)tiles->tops)[tile] = top;
}

static bool lay_out(const tw_scores *scores, int threads, tw_progress *progress, tw_tiles *tiles) {
    const int groups = TW_CEIL_DIV(scores->states, WIDTH);
    const int64_t stripes = tiles->stripes = pitch_of(scores->states) / STRIPE;
    int32_t *places = malloc((size_t)(groups * stripes) * sizeof *places);
    tiles->firsts = calloc((size_t)stripes + 1, sizeof *tiles->firsts);
    if (places && tiles->firsts) {
        find_tiles(scores, threads, tiles, places);
        const size_t count = (size_t)tiles->firsts[stripes] + 1;
        tiles->sources = malloc(count * sizeof *tiles->sources);
        tiles->tops = tw_aligned_room(count * sizeof(vector));
        tiles->rows = tw_aligned_room(count * STRIPE * sizeof(vector));
        tiles->columns = tw_aligned_room(count * STRIPE * sizeof(vector));
    }
    const bool allocated = tiles->sources && tiles->tops && tiles->rows && tiles->columns;
    if (allocated) {
#pragma omp parallel for num_threads(threads) if (threads > 1)
        for (int stripe = 0; stripe < stripes; stripe++) {
            const bool goes_on = tw_progress_report(progress, 0);
            for (int group = 0; goes_on && group < groups; group++)
                if (places[group * stripes + stripe] >= 0)
                    fill_tile(scores, tiles, group * WIDTH, stripe,
                              places[group * stripes + stripe]);
        }
    }
    free(places);
    return allocated;
}
