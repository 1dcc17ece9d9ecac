// After the forward pass: the traceback. The trellis has values only, so a block finds each
// predecessor of its piece's path again, from one column of the transitions.
#include "viterbi/gpu/values.cuh"

namespace {

template <class Value> struct Way {
    Value total;
    int state;

    // States are offered in rising order, so the lowest wins a tie.
    __device__ void offer(Value other_total, int other_state) {
        state = other_total > total ? other_state : state;
        total = higher(other_total, total);
    }
};

template <class Value> __device__ Way<Value> warp_best(Way<Value> own) {
    const Value total = warp_highest(own.total);
    return {total, -warp_most(own.total == total ? -own.state : -TW_MAX_STATES)};
}

// Calls take turns between two sets of slots, so that one barrier is enough.
template <class Value> __device__ Way<Value> block_best(Way<Value> own, int turn) {
    __shared__ Way<Value> slots[2][TW_WARP];
    own = warp_best(own);
    if (blockDim.x == TW_WARP)
        return own;
    if (own_lane() == 0)
        slots[turn % 2][own_warp()] = own;
    __syncthreads();
    return warp_best(own_lane() < warps_in_block() ? slots[turn % 2][own_lane()] : own);
}

// This thread's share of the ways into a state.
template <class Value> __device__ Way<Value> best_into(const tw_wave &wave, Value *before, int to) {
    const tw_gpu_matrix &matrix = wave.matrix;
    const int threads = static_cast<int>(blockDim.x);
    Way<Value> best = {lowest<Value>(), 0};
    if (matrix.slices) {
        const int end = matrix.slices[to / TW_WARP + 1];
        for (int line = matrix.slices[to / TW_WARP] + own_thread(); line < end; line += threads) {
            const int64_t at = int64_t{line} * TW_WARP + to % TW_WARP;
            best.offer(before[matrix.sources[at]] + in_global<Value>(matrix.weights)[at],
                       matrix.sources[at]);
        }
        return best;
    }
    Value *into = in_global<Value>(matrix.into) + int64_t{to} * wave.pitch;
    for (int from = own_thread() * TW_QUAD; from < wave.pitch; from += threads * TW_QUAD) {
        const Quad<Value> values = quad_at(before + from);
        const Quad<Value> ways = quad_at(into + from);
        for (int k = 0; k < TW_QUAD; k++)
            best.offer(values.at[k] + ways.at[k], from + k);
    }
    return best;
}

template <class Value> __device__ Way<Value> best_in_row(const tw_wave &wave, int row, bool ends) {
    const Value *values = row_of<Value>(wave, row);
    Way<Value> best = {lowest<Value>(), 0};
    for (int state = own_thread(); state < wave.scores.states;
         state += static_cast<int>(blockDim.x)) {
        const double end = ends ? tw_raised_end(&wave.scores, state, floor_of<Value>()) : 0;
        best.offer(values[state] + static_cast<Value>(end), state);
    }
    return block_best(best, row);
}

template <class Value> __device__ void trace(const tw_wave &wave) {
    tw_piece *const found = wave.pieces + blockIdx.x;
    const int place = found->place;
    const int rows = found->rows;
    const int to = found->to;
    const int before = TW_MAX(found->from - 1, 0);
    const int closing = found->closing;
    const int states = wave.scores.states;
    for (int state = own_thread(); found->vectors && state < states;
         state += static_cast<int>(blockDim.x)) {
        found->vectors[state] = row_of<Value>(wave, place + before)[state];
        found->vectors[states + state] = row_of<Value>(wave, place + to - 1)[state];
    }
    if (closing == TW_NO_TRACE) {
        double drift = 0;
        for (int row = 0; row < rows - 1; row++)
            drift += best_in_row<Value>(wave, place + row, false).total;
        if (own_thread() == 0)
            found->drift = drift;
        return;
    }

    Way<Value> way = {0, closing};
    if (closing < 0)
        way = best_in_row<Value>(wave, place + rows - 1, closing == TW_TO_END);
    bool trusted = !tw_ends_sequence(found) || way.total > floor_of<Value>();
    for (int row = rows - 1;; row--) {
        if (own_thread() == 0)
            wave.states[place + row] = way.state;
        if (row == before)
            break;
        Value *values = row_of<Value>(wave, place + row - 1);
        if (row > rows_ahead && own_thread() * TW_QUAD < wave.pitch)
            prefetch(values - rows_ahead * wave.pitch + own_thread() * TW_QUAD);
        way = block_best(best_into(wave, values, way.state), place + row - 1);
        trusted &= row >= to || way.total > floor_of<Value>();
    }
    if (own_thread() == 0)
        found->trusted = trusted;
}

} // namespace

TW_FOR_BOTH_TYPES(trace, TW_MOST_THREADS, trace)
