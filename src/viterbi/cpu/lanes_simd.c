/* Up to 32 states: each lane of a vector has a piece of its own. Scores are turned into that order
 * a slab of rows at a time. Of the trellis only the choices are kept, and the lanes trace back
 * together too.
 *
 * Up to 8 states stay in registers, and a row's choices are one word. More states go a few at a
 * time, and their choices are a byte each. */
#include "viterbi/cpu/doubles.h"
#include "viterbi/cpu/kernels.h"

/* A slab has as many rows as leave its scores in the L1 cache. */
enum { SLAB_CELLS = 256, MOST_SLAB_ROWS = 128 };

_Static_assert(SLAB_CELLS >= TW_LANES_STATES * DOUBLES, "a slab has whole squares");

enum { STATES_AT_ONCE = 4, UNTRUSTED_BYTE = 128 };

static inline int choice_words(int states) {
    return TW_CEIL_DIV(states, 8);
}

static inline int slab_rows(int states) {
    return TW_MIN(SLAB_CELLS / states / DOUBLES * DOUBLES, MOST_SLAB_ROWS);
}

typedef struct {
    const tw_cpu_work *work; /* NULL in a new trellis, whose first cache line is zeroed */
    tw_piece *pieces;
    int count;
    size_t step_bytes;
    longs *choices;
    doubles values[TW_LANES_STATES], drift; /* of the last row so far */
    /* The scores of a slab, [row][state], and then its values. */
    doubles cells[SLAB_CELLS], drifts[MOST_SLAB_ROWS];
    double into[TW_LANES_STATES][TW_LANES_STATES];
    double rooms[DOUBLES][SLAB_CELLS];
    uintptr_t coming[DOUBLES]; /* each lane's observations for the next slab */
} group;

/* A lane past the end of its piece goes on with whatever scores its room has. */
static void gather_scores(group *g, int first, int most_rows) {
    const tw_scores *model = &g->work->scores;
    const double *scores[DOUBLES];
    for (int lane = 0; lane < DOUBLES; lane++) {
        scores[lane] = g->rooms[lane];
        if (lane >= g->count || first >= g->pieces[lane].rows)
            continue;
        const int64_t step = g->pieces[lane].first + first;
        const int rows = TW_MIN(g->pieces[lane].rows - first, most_rows);
        const double *given = TW_SIMD_NAME(tw_emissions)(model, step, rows, g->rooms[lane]);
        if (rows == slab_rows(model->states))
            scores[lane] = given;
        else
            memmove(g->rooms[lane], given, (size_t)(rows * model->states) * sizeof *given);
        g->coming[lane] = (uintptr_t)model->observed.values + (size_t)(step + rows) * g->step_bytes;
    }
    for (int i = 0; i < most_rows * model->states; i += DOUBLES) {
        doubles square[DOUBLES];
        for (int lane = 0; lane < DOUBLES; lane++)
            memcpy(&square[lane], scores[lane] + i, sizeof *square);
        transpose(square);
        for (int k = 0; k < DOUBLES; k++)
            g->cells[i + k] = square[k];
    }
}

/* So many short streams defeat the hardware. Each row asks for a part of one lane's next slab. */
TW_ALWAYS_INLINE void prefetch_part(const group *g, int states, unsigned row) {
    const uintptr_t part = g->coming[row % DOUBLES] + row / DOUBLES * DOUBLES * g->step_bytes;
    for (int line = 0; line < TW_CEIL_DIV(states * DOUBLES, 8); line++)
        __builtin_prefetch((const void *)(part + (uintptr_t)line * TW_CACHE_LINE), 0, 2);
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
        prefetch_part(g, states, (unsigned)row);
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

/* Turns the emissions of `count` states from `first` on into values. Returns their choices. */
TW_ALWAYS_INLINE longs enter_states(const group *g, int states, const doubles *before,
                                    doubles highest, int first, int count, doubles *cells) {
    doubles best[STATES_AT_ONCE];
    doubles choices[STATES_AT_ONCE];
#pragma GCC unroll 4
    for (int i = 0; i < count; i++) {
        best[i] = before[0] + g->into[first + i][0];
        choices[i] = choice_of(0, 0);
    }
    longs source = {0};
    for (int from = 1; from < states; from++) {
        source += 1;
#pragma GCC unroll 4
        for (int i = 0; i < count; i++) {
            const doubles way = before[from] + g->into[first + i][from];
            choices[i] = if_above(way, best[i], (doubles)source, choices[i]);
            best[i] = higher_doubles(way, best[i]);
        }
    }
    longs bytes = {0};
#pragma GCC unroll 4
    for (int i = 0; i < count; i++) {
        const doubles choice =
            if_above(best[i], all_of(tw_floor(false)), choices[i], choice_of(0, UNTRUSTED_BYTE));
        bytes |= (longs)choice << 8 * i;
        cells[first + i] = best[i] + (cells[first + i] - highest);
    }
    return bytes << 8 * (first % 8);
}

static void advance_many(group *g, int states, int first, int rows) {
    const doubles *before = g->values;
    for (int row = first == 0; row < rows; row++) {
        doubles *cells = g->cells + row * states;
        longs *choices = g->choices + (int64_t)(first + row) * choice_words(states);
        prefetch_part(g, states, (unsigned)row);
        raise_emissions(cells, states, g->work->scores.scale, cells);
        doubles highest = before[0];
        for (int state = 1; state < states; state++)
            highest = higher_doubles(highest, before[state]);
        for (int to = 0; to < states; to += STATES_AT_ONCE) {
            longs bytes;
            if (states - to == 1)
                bytes = enter_states(g, states, before, highest, to, 1, cells);
            else if (states - to == 2)
                bytes = enter_states(g, states, before, highest, to, 2, cells);
            else if (states - to == 3)
                bytes = enter_states(g, states, before, highest, to, 3, cells);
            else
                bytes = enter_states(g, states, before, highest, to, STATES_AT_ONCE, cells);
            if (to % 8)
                bytes |= choices[to / 8];
            choices[to / 8] = bytes;
        }
        g->drifts[row] = g->drift += highest;
        before = cells;
    }
    memmove(g->values, before, (size_t)states * sizeof *before);
}

static void copy_vector(const group *g, int lane, int row, double *vector) {
    const int states = g->work->scores.states;
    for (int state = 0; row >= 0 && row < slab_rows(states) && state < states; state++)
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
        if (piece->rows <= first + slab_rows(g->work->scores.states))
            close_piece(g, lane, piece->rows - 1 - first);
    }
}

TW_ALWAYS_INLINE bool go_forward(group *g, int states, bool many) {
    const int slab = slab_rows(states);
    for (int first = 0; first < g->pieces->rows; first += slab) {
        const int rows = TW_MIN(g->pieces->rows - first, slab);
        if (first % (64 * slab) == 0 && !tw_goes_on(g->work, g->pieces, first))
            return false;
        gather_scores(g, first, rows);
        if (first == 0)
            open_pieces(g, states);
        if (many)
            advance_many(g, states, first, rows);
        else
            advance(g, states, first, rows);
        take_from_slab(g, first);
    }
    return true;
}

/* Replaces each row's choices with its state, marked if the way into that is not trusted. */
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

/* Gives each lane its path, in `pitch` words. */
static void part_lanes(const longs *marked, int64_t pitch, uint32_t *paths) {
    typedef uint32_t words __attribute__((vector_size(sizeof(longs) / 2), may_alias));
    for (int64_t row = 0; row < pitch; row += DOUBLES) {
        doubles square[DOUBLES];
        memcpy(square, marked + row, sizeof square);
        transpose(square);
        for (int lane = 0; lane < DOUBLES; lane++)
            *(words *)(paths + lane * pitch + row) =
                __builtin_convertvector((longs)square[lane], words);
    }
}

/* Both of those, for more than a word of choices. */
static void trace_many_back(const group *g, int64_t pitch, uint32_t *paths) {
    const int64_t words = choice_words(g->work->scores.states);
    uint32_t states[DOUBLES];
    for (int64_t row = g->pieces->rows - 1, lanes = 0; row >= 0; row--) {
        for (; lanes < g->count && g->pieces[lanes].rows > row; lanes++)
            states[lanes] = (uint32_t)g->pieces[lanes].last;
        for (int lane = 0; lane < lanes; lane++) {
            const uint32_t state = states[lane];
            const uint8_t choice =
                row ? (uint8_t)(g->choices[row * words + state / 8][lane] >> state % 8 * 8) : 0;
            paths[lane * pitch + row] = state | (choice & UNTRUSTED_BYTE);
            states[lane] = choice % UNTRUSTED_BYTE;
        }
    }
}

/* `mark` is a power of two above all states. */
TW_ALWAYS_INLINE void keep_paths(const group *g, int64_t pitch, uint32_t *states, uint32_t mark) {
    for (tw_piece *piece = g->pieces; piece < g->pieces + g->count; piece++, states += pitch) {
        uint32_t marks = 0;
        states[TW_MAX(piece->from - 1, 0)] %= mark;
        for (int row = piece->from, end = piece->to; row < end; row++) {
            marks |= states[row];
            states[row] %= mark;
        }
        piece->trusted &= !(marks & mark);
        TW_SIMD_NAME(tw_keep_path)(g->work, piece, states);
    }
}

static void decode(const tw_cpu_work *work, int64_t first_piece, void *trellis) {
    const int states = work->scores.states;
    group *g = trellis;
    if (g->work != work) {
        *g = (group){
            .work = work, .step_bytes = tw_step_bytes(&work->scores), .choices = (longs *)(g + 1)};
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
        finished = go_forward(g, n, false);                                                        \
        break;
    switch (states) {
        FORWARD(1)
        FORWARD(2)
        FORWARD(3)
        FORWARD(4)
        FORWARD(5)
        FORWARD(6) FORWARD(7) FORWARD(8) default : finished = go_forward(g, states, true);
    }
    if (!finished)
        return;
    const int64_t pitch = TW_CEIL_DIV(g->pieces->rows, DOUBLES) * DOUBLES;
    uint32_t *paths = (uint32_t *)(g->choices + pitch * choice_words(states));
    if (states > TW_FEW_STATES) {
        trace_many_back(g, pitch, paths);
        keep_paths(g, pitch, paths, UNTRUSTED_BYTE);
    } else {
        trace_back(g);
        part_lanes(g->choices, pitch, paths);
        keep_paths(g, pitch, paths, TW_UNTRUSTED_CHOICE);
    }
}

static size_t trellis_bytes(int states, int64_t rows) {
    return sizeof(group) + (size_t)(rows + DOUBLES) * DOUBLES *
                               ((size_t)choice_words(states) * sizeof(int64_t) + sizeof(uint32_t));
}

const tw_cpu_kernels TW_SIMD_NAME(tw_viterbi_lanes) = {DOUBLES, NULL, trellis_bytes, decode};
