// After the traceback: stores the path in the caller's array, and scores it. A block has a
// piece, and a thread scores a block of steps at a time.
#include "viterbi/gpu/values.cuh"

extern "C" __global__ void __launch_bounds__(TW_SCORE_THREADS)
    score(const __grid_constant__ tw_wave wave) {
    __shared__ __int128 sums[TW_SCORE_THREADS / TW_WARP];
    tw_piece &piece = wave.pieces[blockIdx.x];
    const uint32_t *states = wave.states + piece.place;
    const int threads = static_cast<int>(blockDim.x);
    if (piece.closing == TW_NO_TRACE)
        return;
    if (own_thread() == 0) {
        piece.before = static_cast<int16_t>(states[TW_MAX(piece.from - 1, 0)]);
        piece.last = static_cast<int16_t>(states[piece.to - 1]);
    }
    if (!piece.kept)
        return;

    const int64_t first = piece.first;
    const int to = piece.to;
#pragma unroll 4
    for (int row = piece.from + own_thread(); row < to; row += threads)
        tw_set_state(wave.paths, first + row, __ldg(states + row));
    __int128 sum = 0;
    for (int row = piece.from + own_thread() * TW_BLOCK_STEPS; row < to;
         row += threads * TW_BLOCK_STEPS)
        sum += tw_block_score(&wave.scores, tw_block_at(&piece, row, states));
    for (int bit = 1; bit < TW_WARP; bit *= 2) {
        const uint64_t low = __shfl_xor_sync(whole_warp, static_cast<uint64_t>(sum), bit);
        const int64_t high = __shfl_xor_sync(whole_warp, static_cast<int64_t>(sum >> 64), bit);
        sum += high * (__int128{1} << 64) + low;
    }
    if (own_lane() == 0)
        sums[own_warp()] = sum;
    __syncthreads();
    if (own_thread() == 0) {
        for (int warp = 1; warp < warps_in_block(); warp++)
            sum += sums[warp];
        piece.score = sum;
    }
}
