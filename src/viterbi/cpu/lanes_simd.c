/* Up to 8 states: each lane of a vector has a piece of its own, and all states are in registers.
 * Scores are turned into that order a slab of rows at a time. Of the trellis only the choices are
 * kept, a word for each row, and the lanes trace back together too. */
#include "viterbi/cpu/doubles.h"
#include "viterbi/cpu/kernels.h"

enum { SLAB = 64 };

typedef struct {
    const tw_cpu_work *work;
    tw_piece *pieces;
    int count;
    double into[TW_FEW_STATES][TW_FEW_STATES];
    doubles values[TW_FEW_STATES], drift; /* of the last row so far */
    /* The scores of a slab, [row][state], and then its values. */
    doubles cells[SLAB * TW_FEW_STATES], drifts[SLAB];
    longs *choices;
} group;

TW_ALWAYS_INLINE void gather_scores(group *g, int states, int first) {
    double room[SLAB * TW_FEW_STATES];
    for (int lane = 0; lane < g->count && first < g->pieces[lane].rows; lane++) {
        const int rows = TW_MIN(g->pieces[lane].rows - first, SLAB);
        const double *scores =
            TW_SIMD_NAME(tw_emissions)(&g->work->scores, g->pieces[lane].first + first, rows, room);
        double *cells = (double *)g->cells + lane;
#pragma GCC unroll 8
        for (int i = 0; i < rows * states; i++)
            cells[i * DOUBLES] = scores[i];
    }
}

TW_ALWAYS_INLINE void raise_emissions(const doubles *scores, int states, double scale,
                                      doubles *emissions) {
    doubles top = scores[0];
    for (int state = 1; state < states; state++)
        top = higher_doubles(top, scores[state]);
    top = nearest_integers(top * scale);
    for (int state = 0; state < states; state++)
        top = if_valid(scores[state], top);
    for (int state = 0; state < states; state++)
        emissions[state] = raised(scores[state], scale, top, 2 * tw_floor(false));
}

static void open_pieces(group *g, int states) {
    raise_emissions(g->cells, states, g->work->scores.scale, g->values);
    for (int state = 0; state < states; state++) {
        for (int lane = 0; lane < g->count; lane++)
            g->values[state][lane] = tw_first_value(&g->work->scores, &g->pieces[lane], state,
                                                    g->values[state][lane], tw_floor(false));
        g->cells[state] = g->values[state];
    }
}

static inline doubles choice_of(int to, int64_t choice) {
    return (doubles)((longs){0} + (choice << TW_CHOICE_BITS * to));
}

TW_ALWAYS_INLINE void advance(group *g, int states, int first, int rows) {
    const double scale = g->work->scores.scale;
    longs *all_choices = g->choices + first;
    doubles values[TW_FEW_STATES];
    doubles drift = g->drift;
    for (int state = 0; state < states; state++)
        values[state] = g->values[state];
    for (int row = first == 0; row < rows; row++) {
        doubles *cells = g->cells + row * states;
        doubles next[TW_FEW_STATES];
        raise_emissions(cells, states, scale, next);
        doubles highest = values[0];
        for (int state = 1; state < states; state++)
            highest = higher_doubles(highest, values[state]);
        longs choices = {0};
#pragma GCC unroll 8
        for (int to = 0; to < states; to++) {
            doubles best = values[0] + g->into[to][0];
            doubles choice = choice_of(to, 0);
#pragma GCC unroll 8
            for (int from = 1; from < states; from++) {
                const doubles way = values[from] + g->into[to][from];
                choice = if_above(way, best, choice_of(to, from), choice);
                best = higher_doubles(way, best);
            }
            choices |= (longs)if_above(best, all_of(tw_floor(false)), choice,
                                       choice_of(to, TW_UNTRUSTED_CHOICE));
            next[to] = best + (next[to] - highest);
        }
        for (int state = 0; state < states; state++)
            cells[state] = values[state] = next[state];
        g->drifts[row] = drift += highest;
        all_choices[row] = choices;
    }
    g->drift = drift;
    for (int state = 0; state < states; state++)
        g->values[state] = values[state];
}

static void copy_vector(const group *g, int lane, int row, double *vector) {
    const int states = g->work->scores.states;
    for (int state = 0; row >= 0 && row < SLAB && state < states; state++)
        vector[state] = g->cells[row * states + state][lane];
}

/* Leaves the state in which the traceback begins as the piece's last. */
static void close_piece(const group *g, int lane, int row) {
    const tw_scores *scores = &g->work->scores;
    tw_piece *piece = &g->pieces[lane];
    double best = -INFINITY;
    piece->last = TW_MAX(piece->closing, 0);
    for (int state = 0; piece->closing < 0 && state < scores->states; state++) {
        const double value =
            g->cells[row * scores->states + state][lane] +
            (piece->closing == TW_TO_END ? tw_raised_end(scores, state, tw_floor(false)) : 0);
        if (value > best) {
            best = value;
            piece->last = (int16_t)state;
        }
    }
    piece->trusted = !tw_ends_sequence(piece) || best > tw_floor(false);
    piece->score = 0;
    if (piece->closing == TW_NO_TRACE)
        piece->drift = g->drifts[row][lane];
}

static void take_from_slab(const group *g, int first) {
    for (int lane = 0; lane < g->count && first < g->pieces[lane].rows; lane++) {
        const tw_piece *piece = &g->pieces[lane];
        if (piece->vectors) {
            copy_vector(g, lane, piece->from - 1 - first, piece->vectors);
            copy_vector(g, lane, piece->to - 1 - first, piece->vectors + g->work->scores.states);
        }
        if (piece->rows <= first + SLAB)
            close_piece(g, lane, piece->rows - 1 - first);
    }
}

TW_ALWAYS_INLINE bool go_forward(group *g, int states) {
    for (int first = 0; first < g->pieces->rows; first += SLAB) {
        if (first % (64 * SLAB) == 0 && !tw_goes_on(g->work, g->pieces, first))
            return false;
        gather_scores(g, states, first);
        if (first == 0)
            open_pieces(g, states);
        advance(g, states, first, TW_MIN(g->pieces->rows - first, SLAB));
        take_from_slab(g, first);
    }
    return true;
}

/* Replaces each row's choices with its state, and above that the choice which led to it. */
static void trace_back(const group *g) {
    longs *choices = g->choices;
    longs state = {0};
    choices[0] = state;
    for (int lane = 0, row = g->pieces->rows - 1; lane < g->count; lane++) {
        state[lane] = g->pieces[lane].last;
        for (const int end = lane + 1 < g->count ? g->pieces[lane + 1].rows : 0; row >= end;
             row--) {
            const longs choice = choices[row] >> state * TW_CHOICE_BITS;
            choices[row] = state | (choice & TW_UNTRUSTED_CHOICE);
            state = choice & (TW_FEW_STATES - 1);
        }
    }
}

static void keep_paths(const group *g) {
    const uint32_t state_bits = TW_FEW_STATES - 1;
    const longs *path = g->choices;
    for (int lane = 0; lane < g->count; lane++) {
        tw_piece *piece = &g->pieces[lane];
        piece->last = (int16_t)(path[piece->to - 1][lane] & state_bits);
        piece->before = (int16_t)(path[TW_MAX(piece->from - 1, 0)][lane] & state_bits);
    }
    /* The lanes take turns, so that each row comes into the cache once. */
    for (int done = 0; done < g->pieces->rows; done += TW_BLOCK_STEPS)
        for (int lane = 0; lane < g->count; lane++) {
            tw_piece *piece = &g->pieces[lane];
            const int row = piece->from + done;
            if (!piece->kept || row >= piece->to)
                continue;
            uint32_t states[1 + TW_BLOCK_STEPS];
            tw_block block = tw_block_at(piece, row);
            uint32_t marks = 0;
            states[0] = (uint32_t)path[row - !block.opens][lane] & state_bits;
            for (int t = 0; t < block.steps; t++) {
                const uint32_t marked = (uint32_t)path[row + t][lane];
                marks |= marked;
                states[1 + t] = marked & state_bits;
            }
            block.states = states + 1;
            piece->trusted &= !(marks & TW_UNTRUSTED_CHOICE);
            piece->score += TW_SIMD_NAME(tw_keep_block)(g->work, &block);
        }
}

static void decode(const tw_cpu_work *work, int64_t first_piece, void *trellis) {
    const int states = work->scores.states;
    group *g = trellis;
    if (g->work != work) {
        *g = (group){.work = work, .choices = (longs *)(g + 1)};
        for (int to = 0; to < states; to++)
            for (int from = 0; from < states; from++)
                g->into[to][from] = tw_raised_transition(&work->scores, from, to, tw_floor(false));
    }
    g->pieces = work->pieces + first_piece;
    g->count = (int)TW_MIN(work->count - first_piece, DOUBLES);
    g->drift = g->drifts[0] = all_of(0);
    bool finished = false;
#define FORWARD(n)                                                                                 \
    case n:                                                                                        \
        finished = go_forward(g, n);                                                               \
        break;
    switch (states) {
        FORWARD(1) FORWARD(2) FORWARD(3) FORWARD(4) FORWARD(5) FORWARD(6) FORWARD(7) FORWARD(8)
    }
    if (!finished)
        return;
    trace_back(g);
    keep_paths(g);
}

static size_t trellis_bytes(int states, int64_t rows) {
    (void)states;
    return sizeof(group) + (size_t)rows * sizeof(longs);
}

const tw_cpu_kernels TW_SIMD_NAME(tw_viterbi_lanes) = {DOUBLES, NULL, trellis_bytes, decode};
