// Up to 8 states: a thread has a piece, from its observations to its traceback, with all states in
// registers. Of the trellis only the choices are kept, a word for each row, which the traceback
// turns into the states of the path.
#include "viterbi/gpu/values.cuh"

namespace {

// Raised emissions of the symbols, if they are this few.
constexpr int tabled_symbols = 30;

template <int STATES> struct alignas(16) Row { double at[STATES]; };

template <int STATES, class Score>
__device__ Row<STATES> raise(const tw_scores &scores, Score score_of) {
    Row<STATES> row;
    double top = -HUGE_VAL;
    bool valid = true;
#pragma unroll
    for (int state = 0; state < STATES; state++) {
        row.at[state] = state < scores.states ? score_of(state) : -HUGE_VAL;
        top = higher(row.at[state], top);
        valid &= row.at[state] < TW_MAX_SCORE;
    }
    top = valid ? tw_on_grid(top, scores.scale) : NAN;
    for (double &score : row.at)
        score = tw_raised(score, scores.scale, top, 2 * floor_of<double>());
    return row;
}

template <int STATES> struct Model {
    Row<STATES> into[STATES];
    Row<STATES> symbols[tabled_symbols + 2];

    __device__ static bool has_table(const tw_scores &scores) {
        return tw_observes_symbols(scores.kind) && scores.symbols <= tabled_symbols;
    }

    __device__ void load(const tw_scores &scores) {
        const int thread = own_thread();
        static_assert(STATES * STATES <= TW_PIECE_THREADS &&
                      tabled_symbols + 2 <= TW_PIECE_THREADS);
        if (thread < STATES * STATES)
            into[thread / STATES].at[thread % STATES] =
                tw_raised_transition(&scores, thread % STATES, thread / STATES, floor_of<double>());
        if (has_table(scores) && thread < scores.symbols + 2)
            symbols[thread] = raise<STATES>(scores, [&](int state) {
                return tw_table_row(&scores, TW_EMISSION_ROWS + thread)[state];
            });
        __syncthreads();
    }

    __device__ Row<STATES> emissions(const tw_scores &scores, int64_t step) const {
        if (has_table(scores))
            return symbols[tw_symbol_row(&scores, step)];
        return raise<STATES>(scores, [&](int state) { return tw_emission(&scores, step, state); });
    }

    // Returns the row's choices.
    __device__ uint32_t advance(Row<STATES> &values, Row<STATES> next, double &drift) const {
        double highest = values.at[0];
        for (int state = 1; state < STATES; state++)
            highest = higher(values.at[state], highest);
        uint32_t choices = 0;
#pragma unroll
        for (int to = 0; to < STATES; to++) {
            const Row<STATES> ways = into[to];
            double best = values.at[0] + ways.at[0];
            uint32_t choice = 0;
            for (int from = 1; from < STATES; from++) {
                const double way = values.at[from] + ways.at[from];
                choice = way > best ? from : choice;
                best = higher(way, best);
            }
            choices |= (best > floor_of<double>() ? choice : TW_UNTRUSTED_CHOICE)
                       << TW_CHOICE_BITS * to;
            next.at[to] = best + (next.at[to] - highest);
        }
        values = next;
        drift += highest;
        return choices;
    }
};

template <int STATES> __device__ void store(const Row<STATES> &values, int states, double *vector) {
    for (int state = 0; state < STATES; state++)
        if (state < states)
            vector[state] = values.at[state];
}

template <int STATES>
__device__ void trace(const tw_wave &wave, tw_piece &piece, const Row<STATES> &values) {
    uint32_t state = TW_MAX(piece.closing, 0);
    double best = -HUGE_VAL;
    for (int other = 0; other < STATES; other++) {
        if (piece.closing >= 0 || other >= wave.scores.states)
            continue;
        const double total =
            values.at[other] + (piece.closing == TW_TO_END
                                    ? tw_raised_end(&wave.scores, other, floor_of<double>())
                                    : 0);
        state = total > best ? other : state;
        best = higher(total, best);
    }
    uint32_t marks =
        tw_ends_sequence(&piece) && best <= floor_of<double>() ? TW_UNTRUSTED_CHOICE : 0;
    uint32_t *words = wave.states + piece.place;
    const int to = piece.to;
    const int rows = piece.rows;
    for (int first = (rows - 1) / TW_QUAD * TW_QUAD; first >= 0 && first + TW_QUAD >= piece.from;
         first -= TW_QUAD) {
        if (first >= 16 * TW_QUAD)
            prefetch(words + first - 16 * TW_QUAD);
        Quad<uint32_t> quad = quad_at(words + first);
        for (int k = TW_QUAD - 1; k >= 0; k--) {
            const uint32_t choice = quad.at[k] >> TW_CHOICE_BITS * state;
            quad.at[k] = state;
            marks |= first + k < to && first + k >= piece.from ? choice : 0;
            state = first + k < rows ? choice % TW_FEW_STATES : state;
        }
        quad_at(words + first) = quad;
    }
    piece.trusted = !(marks & TW_UNTRUSTED_CHOICE);
}

template <int STATES> __device__ void decode(const tw_wave &wave) {
    __shared__ Model<STATES> model;
    const tw_scores &scores = wave.scores;
    model.load(scores);
    if (thread_in_grid() >= wave.count)
        return;
    tw_piece &piece = wave.pieces[thread_in_grid()];
    const int64_t first = piece.first;
    const int rows = piece.rows;
    const int before = piece.vectors ? piece.from - 1 : -1;
    const int last = piece.vectors ? piece.to - 1 : -1;
    uint32_t *words = wave.states + piece.place;
    const size_t step_bytes = tw_step_bytes(&scores);
    const char *observed = static_cast<const char *>(scores.observed.values) + first * step_bytes;

    Row<STATES> values = model.emissions(scores, first);
    for (int state = 0; state < STATES; state++)
        values.at[state] =
            state < scores.states
                ? tw_first_value(&scores, &piece, state, values.at[state], floor_of<double>())
                : 3 * floor_of<double>();
    double drift = 0;
    Quad<uint32_t> recent = {}; // choices, the latest last
    for (int row = 0;;) {
        if (row == before || row == last)
            store(values, scores.states, piece.vectors + (row == last ? scores.states : 0));
        if (row % TW_QUAD == TW_QUAD - 1)
            quad_at(words + row - (TW_QUAD - 1)) = recent;
        if (++row == rows)
            break;
        if (row + rows_ahead < rows && scores.kind >= TW_OBSERVED_FEATURES)
            prefetch(observed + (row + rows_ahead) * step_bytes);
        const uint32_t choices = model.advance(values, model.emissions(scores, first + row), drift);
        recent = {{recent.at[1], recent.at[2], recent.at[3], choices}};
    }
    if (rows % TW_QUAD) {
        for (int row = rows; row % TW_QUAD; row++)
            recent = {{recent.at[1], recent.at[2], recent.at[3], 0}};
        quad_at(words + rows / TW_QUAD * TW_QUAD) = recent;
    }
    if (piece.closing == TW_NO_TRACE)
        piece.drift = drift;
    else
        trace(wave, piece, values);
}

} // namespace

#define KERNEL(STATES)                                                                             \
    extern "C" __global__ void __launch_bounds__(TW_PIECE_THREADS)                                 \
        states##STATES(const __grid_constant__ tw_wave wave) {                                     \
        decode<STATES>(wave);                                                                      \
    }
KERNEL(2)
KERNEL(4)
KERNEL(8)
