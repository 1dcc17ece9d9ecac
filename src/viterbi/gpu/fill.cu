// Before the forward pass: fills a wave's trellis with raised emissions, and each row 0 with its
// values. So the forward kernels know nothing of observations. A warp has a run of rows, and takes
// as many at a time as leave each lane a few states.
#include "viterbi/gpu/values.cuh"

namespace {

// The lanes of a row all come here, even those whose row is past the end and so has no cells.
template <class Value, int BATCH>
__device__ void fill_row(const tw_wave &wave, const tw_scores &scores, const tw_piece &piece,
                         int row, Value *cells) {
    const int lanes = wave.lanes_per_row;
    const int lane = own_lane() & (lanes - 1);
    const int64_t step = piece.first + (row - piece.place);
    const auto score_of = [&](int state) {
        return state < scores.states ? tw_emission(&scores, step, state) : -HUGE_VAL;
    };
    // A batch is loaded whole before it is used, so that its loads wait together.
    const auto for_each_later = [&](int end, auto use) {
        for (int first = TW_FILL_STATES * lanes + lane; first < end; first += BATCH * lanes) {
            double batch[BATCH];
#pragma unroll
            for (int k = 0; k < BATCH; k++)
                batch[k] = score_of(first + k * lanes);
#pragma unroll
            for (int k = 0; k < BATCH; k++)
                if (first + k * lanes < end)
                    use(first + k * lanes, batch[k]);
        }
    };
    double kept[TW_FILL_STATES];
    double top = -HUGE_VAL;
    bool valid = true;
    const auto note = [&](double score) {
        top = higher(score, top);
        valid &= score < TW_MAX_SCORE;
    };
#pragma unroll
    for (int k = 0; k < TW_FILL_STATES; k++)
        kept[k] = score_of(k * lanes + lane);
    for (const double score : kept)
        note(score);
    for_each_later(scores.states, [&](int, double score) { note(score); });
    top = valid ? top : HUGE_VAL; // which puts the whole row at the floor
    for (int bit = 1; bit < lanes; bit *= 2)
        top = higher(__shfl_xor_sync(whole_warp, top, bit), top);
    top = tw_on_grid(top, scores.scale);
    if (!cells)
        return;

    const double floor = floor_of<Value>();
    const auto write = [&](int state, double score) {
        cells[state] = 1 - static_cast<Value>(tw_raised(score, scores.scale, top, 2 * floor));
    };
#pragma unroll
    for (int k = 0; k < TW_FILL_STATES; k++)
        if (k * lanes + lane < wave.pitch)
            write(k * lanes + lane, kept[k]);
    for_each_later(wave.pitch, write);
    for (int state = lane; row == piece.place && state < wave.pitch; state += lanes)
        cells[state] = static_cast<Value>(
            state < scores.states ? tw_first_value(&scores, &piece, state, 1 - cells[state], floor)
                                  : 3 * floor);
}

// If BYTES is not 0, the observations are scores of that size, and the loops have no choice to
// make.
template <class Value, int BYTES> __device__ void fill(const tw_wave &wave) {
    tw_scores scores = wave.scores;
    if (BYTES) {
        scores.kind = TW_OBSERVED_SCORES;
        scores.observed = {scores.observed.values, BYTES == sizeof(float), true};
    }
    const int64_t first = thread_in_grid() / TW_WARP * wave.rows_per_warp;
    if (first >= wave.rows)
        return;
    const int end = static_cast<int>(TW_MIN(first + wave.rows_per_warp, wave.rows));
    const auto begun = [&](int64_t i) { return wave.pieces[i].place <= first; };
    const tw_piece *piece = wave.pieces + search_as_warp(1, wave.count, begun) - 1;
    const int own_row = own_lane() / wave.lanes_per_row;
    for (int next = static_cast<int>(first); next < end; next += TW_WARP / wave.lanes_per_row) {
        const int row = TW_MIN(next + own_row, end - 1);
        while (row >= piece->place + piece->rows)
            piece++;
        fill_row<Value, BYTES ? TW_FILL_STATES : 2>(
            wave, scores, *piece, row, next + own_row < end ? row_of<Value>(wave, row) : nullptr);
    }
}

} // namespace

TW_FOR_BOTH_TYPES(any, TW_FILL_THREADS, fill, 0)
TW_FOR_BOTH_TYPES(float32, TW_FILL_THREADS, fill, 4)
TW_FOR_BOTH_TYPES(float64, TW_FILL_THREADS, fill, 8)
