// The forward pass over the allowed transitions alone. A block has a piece, a warp a slice of
// states at a time, and a lane one of them. All the others are at the floor, so the best of them is
// known.
#include "viterbi/gpu/values.cuh"

// All the lines are on their way before the first is used.
template <int LINES, class Value>
__device__ Value best_of_lines(Value best, const Value *before, const uint16_t *sources,
                               const Value *weights) {
    unsigned from[LINES];
    Value ways[LINES];
    for (int k = 0; k < LINES; k++) {
        from[k] = __ldg(sources + k * TW_WARP);
        ways[k] = __ldg(weights + k * TW_WARP);
    }
    for (int k = 0; k < LINES; k++)
        best = best_of(best, before[from[k]], ways[k]);
    return best;
}

template <class Value> __device__ void forward(const tw_wave &wave) {
    const tw_piece &piece = wave.pieces[blockIdx.x];
    const tw_gpu_matrix &matrix = wave.matrix;
    const int threads = static_cast<int>(blockDim.x);
    const int pitch = wave.pitch;
    Value *copies = launch_shared<Value>(); // of the last two rows
    Value *cells = row_of<Value>(wave, piece.place);
    Value own = lowest<Value>();
    for (int state = own_thread(); state < pitch; state += threads) {
        own = higher(cells[state], own);
        if (wave.rows_in_shared)
            copies[state] = cells[state];
    }
    for (int row = 1; row < piece.rows; row++) {
        const Value highest = block_highest(own, row);
        const Value *before = wave.rows_in_shared ? copies + (row - 1) % 2 * pitch : cells;
        cells += pitch;
        own = lowest<Value>();
        for (int state = own_thread(); state < pitch; state += threads) {
            const Value waiting = cells[state];
            if (row + rows_ahead < piece.rows)
                prefetch(cells + rows_ahead * pitch + state);
            const int first = __ldg(matrix.slices + state / TW_WARP);
            const int lines = __ldg(matrix.slices + state / TW_WARP + 1) - first;
            const int64_t at = int64_t{first} * TW_WARP + own_lane();
            const uint16_t *sources = matrix.sources + at;
            const Value *weights = in_global<Value>(matrix.weights) + at;
            Value best = highest + floor_of<Value>();
            int line = 0;
            for (; line + 8 <= lines; line += 8)
                best = best_of_lines<8>(best, before, sources + line * TW_WARP,
                                        weights + line * TW_WARP);
            for (; line + 2 <= lines; line += 2)
                best = best_of_lines<2>(best, before, sources + line * TW_WARP,
                                        weights + line * TW_WARP);
            if (line < lines)
                best = best_of_lines<1>(best, before, sources + line * TW_WARP,
                                        weights + line * TW_WARP);
            const Value value = cells[state] = value_of(best - highest, waiting);
            if (wave.rows_in_shared)
                copies[row % 2 * pitch + state] = value;
            own = higher(value, own);
        }
    }
}

TW_FOR_BOTH_TYPES(forward, TW_MOST_THREADS, forward)
