// Before the forward pass: fills a wave's trellis with raised emissions, and each row 0 with its
// values. A warp has a run of rows. So the forward kernels know nothing of observations.
#include "viterbi/gpu/values.cuh"

namespace {

// Scores that a lane keeps between finding the top of a row and writing it.
constexpr int kept = 2;

// The highest rounded score of the lanes, or NaN if any has one that is refused.
__device__ double top_of(double own, bool valid, double scale) {
    const double on_grid = tw_on_grid(own, scale);
    // Grid values are integers below 2^62, so the high and the low word can be compared in turn.
    const int64_t key = !valid                 ? INT64_MAX
                        : on_grid == -INFINITY ? INT64_MIN
                                               : static_cast<int64_t>(on_grid);
    const int high = warp_most(static_cast<int>(key >> 32));
    const int own_low = static_cast<int>(static_cast<unsigned>(key) ^ 0x80000000U);
    const unsigned low =
        warp_most(static_cast<int>(key >> 32) == high ? own_low : INT32_MIN) ^ 0x80000000U;
    return high == INT32_MAX ? NAN : high * 0x1p32 + low;
}

template <class Value>
__device__ void fill_row(const tw_wave &wave, const tw_piece &piece, int row) {
    const tw_scores &scores = wave.scores;
    const int64_t step = piece.first + (row - piece.place);
    const auto score_of = [&](int state) {
        return state < scores.states ? tw_emission(&scores, step, state) : -INFINITY;
    };
    double first[kept];
    double top = -INFINITY;
    bool valid = true;
    const auto note = [&](double score) {
        top = higher(score, top);
        valid &= score < TW_MAX_SCORE;
    };
    for (int k = 0; k < kept; k++)
        first[k] = score_of(k * TW_WARP + own_lane());
    for (int k = 0; k < kept; k++)
        note(first[k]);
#pragma unroll 4
    for (int state = kept * TW_WARP + own_lane(); state < scores.states; state += TW_WARP)
        note(score_of(state));
    top = top_of(top, valid, scores.scale);

    const double floor = floor_of<Value>();
    Value *cells = row_of<Value>(wave, row);
    const auto write = [&](int state, double score) {
        const double emission = tw_raised(score, scores.scale, top, 2 * floor);
        cells[state] = static_cast<Value>(
            row > piece.place       ? 1 - emission
            : state < scores.states ? tw_first_value(&scores, &piece, state, emission, floor)
                                    : 3 * floor);
    };
    for (int k = 0; k < kept; k++)
        if (k * TW_WARP + own_lane() < wave.pitch)
            write(k * TW_WARP + own_lane(), first[k]);
#pragma unroll 4
    for (int state = kept * TW_WARP + own_lane(); state < wave.pitch; state += TW_WARP)
        write(state, score_of(state));
}

template <class Value> __device__ void fill(const tw_wave &wave) {
    const int64_t first = thread_in_grid() / TW_WARP * wave.rows_per_warp;
    const int end = static_cast<int>(TW_MIN(first + wave.rows_per_warp, wave.rows));
    if (first >= end)
        return;
    const tw_piece *piece =
        wave.pieces +
        search_as_warp(1, wave.count, [&](int64_t i) { return wave.pieces[i].place <= first; }) - 1;
    for (int row = static_cast<int>(first); row < end; row++) {
        piece += row == piece->place + piece->rows;
        fill_row<Value>(wave, *piece, row);
    }
}

} // namespace

TW_FOR_BOTH_TYPES(fill, TW_FILL_THREADS, fill)
