/* Any number of states: the lanes of a vector are neighbouring states of one piece. A stripe's
 * maxima stay in registers while its tiles go by, so forbidden tiles cost nothing. The trellis
 * keeps values only, and the traceback finds each predecessor again from one column.
 *
 * Pruning passes over a state whose value, with its best way into the stripe, is no higher than the
 * lowest of the stripe's maxima. It could change none of them, so pruning is exact. */
#include "viterbi/cpu/template/tiles.h"

#define EACH_VECTOR_V _Pragma("GCC unroll 4") for (int v = 0; v < TW_STRIPE_VECTORS; v++)

typedef struct {
    const tw_cpu_work *work;
    int pitch;
    double *room;   /* a row of scores */
    value *reaches; /* for each stripe, how far below the highest value it expects to look */
    value *values;  /* [row][state], and after them the path */
} trellis;

static void raise_emissions(const trellis *t, int64_t step, value *row) {
    const tw_scores *model = &t->work->scores;
    const int states = model->states;
    const double *scores = TW_SIMD_NAME(tw_emissions)(model, step, 1, t->room);
    doubles tops = all_of(-INFINITY);
    doubles faults = all_of(0);
    double top = -INFINITY;
    bool valid = true;
    int state = 0;
    for (; state + DOUBLES <= states; state += DOUBLES) {
        doubles some;
        memcpy(&some, scores + state, sizeof some);
        tops = higher_doubles(some, tops);
        faults = if_valid(some, faults);
    }
    for (; state < states; state++) {
        top = TW_MAX(scores[state], top);
        valid &= scores[state] < TW_MAX_SCORE;
    }
    for (int lane = 0; lane < DOUBLES; lane++) {
        top = TW_MAX(tops[lane], top);
        valid &= faults[lane] == 0;
    }
    top = valid ? nearest_integers(all_of(top * model->scale))[0] : NAN;
    raise_row(scores, states, model->scale, top, 2 * tw_floor(NARROW), t->room, row);
}

static value highest_of(const value *row, int pitch) {
    vector highest = splat(4 * FLOOR);
    for (int state = 0; state < pitch; state += STRIPE) {
        const vector *some = (const vector *)(row + state);
        highest = higher(higher(higher(some[0], some[1]), higher(some[2], some[3])), highest);
    }
    return highest_lane(highest);
}

TW_ALWAYS_INLINE void take_source(value source, const vector *ways, vector *best) {
    EACH_VECTOR_V best[v] = higher(ways[v] + source, best[v]);
}

TW_ALWAYS_INLINE void take_all(const tw_tiles *tiles, int stripe, const value *before,
                               vector *best) {
    for (int64_t tile = tiles->firsts[stripe]; tile < tiles->firsts[stripe + 1]; tile++) {
        const value *sources = before + tiles->sources[tile];
        const vector *ways = (const vector *)tiles->rows + tile * STRIPE;
#pragma GCC unroll 8
        for (int from = 0; from < WIDTH; from++)
            take_source(sources[from], ways + from * TW_STRIPE_VECTORS, best);
    }
}

/* Takes the states whose best way into the stripe is above `low`, but not above `high`. */
TW_ALWAYS_INLINE void take_between(const tw_tiles *tiles, int stripe, const value *before,
                                   value low, value high, vector *best) {
    const int64_t end = tiles->firsts[stripe + 1];
    for (int64_t first = tiles->firsts[stripe]; first < end; first += 64 / WIDTH) {
        const int32_t *sources = tiles->sources + first;
        const vector *ways = (const vector *)tiles->rows + first * STRIPE;
        uint64_t hopeful = 0;
        for (int tile = 0; tile < TW_MIN(end - first, 64 / WIDTH); tile++) {
            const vector most = *(const vector *)(before + sources[tile]) +
                                ((const vector *)tiles->tops)[first + tile];
            hopeful |= (lanes_above(most, splat(low)) & ~lanes_above(most, splat(high)))
                       << tile * WIDTH;
        }
        for (; hopeful; hopeful &= hopeful - 1) {
            const unsigned bit = (unsigned)__builtin_ctzll(hopeful);
            take_source(before[sources[bit / WIDTH] + bit % WIDTH], ways + bit * TW_STRIPE_VECTORS,
                        best);
        }
    }
}

/* How far the lowest of a stripe's maxima is below `highest`. */
TW_ALWAYS_INLINE value depth_of(const vector *best, value highest) {
    return highest_lane(higher(higher(highest - best[0], highest - best[1]),
                               higher(highest - best[2], highest - best[3])));
}

/* Looks as far down as the row before needed, then further if the maxima are lower than that. */
TW_ALWAYS_INLINE void take_hopeful(const tw_tiles *tiles, int stripe, const value *before,
                                   value highest, value *reach, vector *best) {
    value looked = *reach;
    take_between(tiles, stripe, before, highest - looked, highest, best);
    value depth = depth_of(best, highest);
    for (int turn = 0; depth > looked; turn++) {
        const value further = turn || looked > depth / 3 ? depth : 3 * looked;
        take_between(tiles, stripe, before, highest - further, highest - looked, best);
        looked = further;
        depth = depth_of(best, highest);
    }
    *reach = TW_MIN(depth + depth / 4, -FLOOR);
}

/* Turns a stripe's emissions into its values. A state whose emission is at the floor is given the
 * highest value of the row before. That only raises it, and pruning need not wait for it. */
static void advance(const trellis *t, int stripe, value highest, value *row) {
    const value *before = row - t->pitch;
    vector *cells = (vector *)(row + stripe * STRIPE);
    vector best[TW_STRIPE_VECTORS];
    EACH_VECTOR_V
    best[v] = where_above(cells[v], splat(2 * FLOOR), splat(highest + FLOOR), splat(highest));
    if (t->work->pruned)
        take_hopeful(&t->work->tiles, stripe, before, highest, &t->reaches[stripe], best);
    else
        take_all(&t->work->tiles, stripe, before, best);
    EACH_VECTOR_V cells[v] += best[v] - highest;
}

static bool go_forward(const trellis *t, tw_piece *piece) {
    const tw_cpu_work *work = t->work;
    const int stripes = work->tiles.stripes;
    const int between_reports = stripes > 8 ? 0 : 255;
    double drift = 0;
    raise_emissions(t, piece->first, t->values);
    for (int state = 0; state < work->scores.states; state++)
        t->values[state] =
            (value)tw_first_value(&work->scores, piece, state, t->values[state], FLOOR);
    for (int state = work->scores.states; state < t->pitch; state++)
        t->values[state] = 3 * FLOOR;
    for (int64_t r = 1; r < piece->rows; r++) {
        if (!(r & between_reports) && !tw_goes_on(work, piece, (int)r))
            return false;
        value *row = t->values + r * t->pitch;
        raise_emissions(t, piece->first + r, row);
        const value highest = highest_of(row - t->pitch, t->pitch);
        drift += highest;
        if (work->team > 1) {
#pragma omp parallel for num_threads(work->team) schedule(static)
            for (int stripe = 0; stripe < stripes; stripe++)
                advance(t, stripe, highest, row);
        } else {
            for (int stripe = 0; stripe < stripes; stripe++)
                advance(t, stripe, highest, row);
        }
    }
    piece->drift = drift;
    return true;
}

/* The lowest state with the best way into `to`, or -1 if none is above the floor. */
static int predecessor(const tw_tiles *tiles, const value *before, int to) {
    const int64_t first = tiles->firsts[to / STRIPE];
    const int64_t count = tiles->firsts[to / STRIPE + 1] - first;
    const int32_t *sources = tiles->sources + first;
    const vector *column = (const vector *)tiles->columns + first * STRIPE + to % STRIPE * count;
    vector best = splat(FLOOR);
    vector where = splat(0); /* minus the state, so that the highest is wanted here too */
    for (int64_t tile = 0; tile < count; tile++) {
        const vector ways = *(const vector *)(before + sources[tile]) + column[tile];
        where = where_above(ways, best, splat((value)-sources[tile]), where);
        best = higher(ways, best);
    }
    const value highest = highest_lane(best);
    vector lanes;
    for (int lane = 0; lane < WIDTH; lane++)
        lanes[lane] = (value)lane;
    where = where_above(splat(highest), best, splat(FLOOR), where - lanes);
    return highest > FLOOR ? (int)-highest_lane(where) : -1;
}

static int closing_state(const trellis *t, tw_piece *piece) {
    const tw_scores *scores = &t->work->scores;
    const value *row = t->values + (int64_t)(piece->rows - 1) * t->pitch;
    double best = -INFINITY;
    int closing = piece->closing;
    for (int state = 0; piece->closing < 0 && state < scores->states; state++) {
        if (row[state] <= best)
            continue;
        const double total =
            row[state] + (piece->closing == TW_TO_END ? tw_raised_end(scores, state, FLOOR) : 0);
        closing = total > best ? state : closing;
        best = TW_MAX(total, best);
    }
    piece->trusted = !tw_ends_sequence(piece) || best > FLOOR;
    return closing;
}

static void trace_back(const trellis *t, tw_piece *piece) {
    uint32_t *states = (uint32_t *)(t->values + (int64_t)piece->rows * t->pitch);
    states[piece->rows - 1] = (uint32_t)closing_state(t, piece);
    for (int64_t row = piece->rows - 1; row >= TW_MAX(piece->from, 1); row--) {
        const int state =
            predecessor(&t->work->tiles, t->values + (row - 1) * t->pitch, (int)states[row]);
        piece->trusted &= state >= 0 || row >= piece->to;
        states[row - 1] = (uint32_t)TW_MAX(state, 0);
    }
    TW_SIMD_NAME(tw_keep_path)(t->work, piece, states);
}

static void decode(const tw_cpu_work *work, int64_t first_piece, void *memory) {
    tw_piece *piece = &work->pieces[first_piece];
    const int states = work->scores.states;
    const int64_t pitch = pitch_of(states);
    value *reaches = (value *)((double *)memory + pitch);
    const trellis t = {work, (int)pitch, memory, reaches, reaches + pitch};
    memset(reaches, 0, (size_t)work->tiles.stripes * sizeof *reaches);
    if (!go_forward(&t, piece))
        return;
    for (int state = 0; piece->vectors && state < states; state++) {
        piece->vectors[state] = t.values[TW_MAX(piece->from - 1, 0) * pitch + state];
        piece->vectors[states + state] = t.values[(piece->to - 1) * pitch + state];
    }
    if (piece->closing != TW_NO_TRACE)
        trace_back(&t, piece);
}

static size_t trellis_bytes(int states, int64_t rows) {
    return (size_t)pitch_of(states) * (sizeof(double) + (size_t)(rows + 1) * sizeof(value)) +
           (size_t)rows * sizeof(uint32_t);
}

#define NAMED(name) TW_SIMD_NAME(name)
const tw_cpu_kernels NAMED(KERNELS) = {1, lay_out, trellis_bytes, decode};
