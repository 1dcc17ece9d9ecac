// Counting a model's transitions, and laying them out raised for the kernels.
#include "viterbi/gpu/values.cuh"

// A thread has one state, and a few of the ways into it.
extern "C" __global__ void __launch_bounds__(TW_MATRIX_THREADS)
    census(const __grid_constant__ tw_census_arguments a) {
    const int strips = TW_CEIL_DIV(a.states, TW_MATRIX_THREADS);
    const int to = static_cast<int>(blockIdx.x) % strips * TW_MATRIX_THREADS + own_thread();
    const int first = static_cast<int>(blockIdx.x) / strips * TW_CENSUS_ROWS;
    const int end = to < a.states ? TW_MIN(first + TW_CENSUS_ROWS, a.states) : first;
    double highest = -HUGE_VAL;
    int degree = 0;
#pragma unroll 8
    for (int from = first; from < end; from++) {
        const double number = tw_number(a.transitions, int64_t{from} * a.states + to);
        degree += tw_is_allowed(a.transitions.logs, number);
        highest = tw_is_valid(a.transitions.logs, number) ? higher(number, highest) : HUGE_VAL;
    }
    if (degree)
        atomicAdd(a.degrees + to, degree);
    for (int bit = 1; bit < TW_WARP; bit *= 2)
        highest = higher(highest, __shfl_xor_sync(whole_warp, highest, bit));
    if (own_lane() == 0)
        atomicMax(a.highest, static_cast<unsigned long long>(
                                 tw_rank64(tw_order_of(TW_FLOAT64, false), tw_bits_of(highest))));
}

// A block has a square of 32 by 32, which it turns over in shared memory.
template <class Value> __device__ void lay_out_dense(const tw_wave &wave) {
    __shared__ Value square[TW_WARP][TW_WARP + 1];
    const int squares = TW_CEIL_DIV(wave.pitch, TW_WARP);
    const int from = static_cast<int>(blockIdx.x) / squares * TW_WARP;
    const int to = static_cast<int>(blockIdx.x) % squares * TW_WARP;
    const int lane = own_lane();
    const int64_t pitch = wave.pitch;
    for (int line = own_warp(); line < TW_WARP; line += warps_in_block()) {
        square[line][lane] = static_cast<Value>(
            tw_raised_transition(&wave.scores, from + line, to + lane, floor_of<Value>()));
        if (wave.matrix.out_of && from + line < pitch && to + lane < pitch)
            in_global<Value>(wave.matrix.out_of)[(from + line) * pitch + to + lane] =
                square[line][lane];
    }
    __syncthreads();
    for (int line = own_warp(); line < TW_WARP; line += warps_in_block())
        if (to + line < pitch && from + lane < pitch)
            in_global<Value>(wave.matrix.into)[(to + line) * pitch + from + lane] =
                square[lane][line];
}
TW_FOR_BOTH_TYPES(dense, TW_MATRIX_THREADS, lay_out_dense)

// A warp has one state, and packs the ways into it in order. Ways at the floor fill up its slice.
template <class Value> __device__ void lay_out_sparse(const tw_wave &wave) {
    const tw_scores &scores = wave.scores;
    const int to = static_cast<int>(thread_in_grid() / TW_WARP);
    const auto put = [&](int line, int from, double weight) {
        const int64_t at = int64_t{line} * TW_WARP + to % TW_WARP;
        wave.matrix.sources[at] = static_cast<uint16_t>(from);
        in_global<Value>(wave.matrix.weights)[at] = static_cast<Value>(weight);
    };
    int line = wave.matrix.slices[to / TW_WARP];
    for (int first = 0; to < scores.states && first < scores.states; first += TW_WARP) {
        const int from = first + own_lane();
        const bool allowed =
            from < scores.states &&
            tw_is_allowed(scores.transitions.logs,
                          tw_number(scores.transitions, int64_t{from} * scores.states + to));
        const unsigned ballot = __ballot_sync(whole_warp, allowed);
        if (allowed)
            put(line + lanes_before(ballot), from,
                tw_raised_transition(&scores, from, to, floor_of<Value>()));
        line += __popc(ballot);
    }
    for (line += own_lane(); line < wave.matrix.slices[to / TW_WARP + 1]; line += TW_WARP)
        put(line, 0, floor_of<Value>());
}
TW_FOR_BOTH_TYPES(sparse, TW_MATRIX_THREADS, lay_out_sparse)
