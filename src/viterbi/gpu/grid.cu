// The forward pass of one piece at a time on the whole GPU. A block has a run of states, and keeps
// the ways into them in shared memory for the whole launch, or as many as fit. A warp takes a state
// at a time, with its lanes over the row before.
//
// There is no barrier between blocks. A cell's sign says whether it has its value yet, so a block
// reads the row before until it is complete. The launch is cooperative: all blocks run at once.
#include "viterbi/gpu/values.cuh"

namespace {

__device__ Quad<int> look_at(const int *cells) {
    Quad<int> q;
    asm volatile("ld.relaxed.gpu.global.v4.s32 {%0, %1, %2, %3}, [%4];"
                 : "=r"(q.at[0]), "=r"(q.at[1]), "=r"(q.at[2]), "=r"(q.at[3])
                 : "l"(cells)
                 : "memory");
    return q;
}

__device__ Quad<double> look_at(const double *cells) {
    Quad<double> q;
    for (int k = 0; k < TW_QUAD; k += 2)
        asm volatile("ld.relaxed.gpu.global.v2.f64 {%0, %1}, [%2];"
                     : "=d"(q.at[k]), "=d"(q.at[k + 1])
                     : "l"(cells + k)
                     : "memory");
    return q;
}

// Returns the highest value that this thread copied.
template <class Value> __device__ Value await_row(const Value *cells, int pitch, Value *copy) {
    Value own = lowest<Value>();
    for (int state = own_thread() * TW_QUAD; state < pitch;
         state += TW_QUAD * static_cast<int>(blockDim.x)) {
        Quad<Value> values;
        do
            values = look_at(cells + state);
        while (highest_of(values) > 0);
        quad_at(copy + state) = values;
        own = higher(highest_of(values), own);
    }
    return own;
}

// Lanes take 16 bytes each, which is the most that reads all banks at once.
template <class Value>
__device__ Value best_way(const Value *before, const Value *into, int pitch) {
    constexpr int width = 16 / sizeof(Value);
    struct alignas(16) Some {
        Value at[width];
    };
    Value best[width];
    for (Value &one : best)
        one = lowest<Value>();
#pragma unroll 6
    for (int i = own_lane(); i < pitch / width; i += TW_WARP) {
        const Some values = reinterpret_cast<const Some *>(before)[i];
        const Some ways = reinterpret_cast<const Some *>(into)[i];
        for (int k = 0; k < width; k++)
            best[k] = best_of(best[k], values.at[k], ways.at[k]);
    }
    for (int k = 1; k < width; k++)
        best[0] = higher(best[k], best[0]);
    return warp_highest(best[0]);
}

template <class Value> __device__ void forward(const tw_wave &wave) {
    const int pitch = wave.pitch;
    const int first = static_cast<int>(blockIdx.x) * wave.targets;
    const int targets = TW_MIN(wave.targets, pitch - first);
    const int on_chip = TW_MIN(wave.on_chip, targets);
    const int warps = warps_in_block();
    Value *copies = launch_shared<Value>(); // of the last two rows
    Value *kept = copies + 2 * pitch;
    const Value *into = in_global<Value>(wave.matrix.into) + int64_t{first} * pitch;
    for (int i = own_thread(); i < on_chip * pitch; i += static_cast<int>(blockDim.x))
        kept[i] = into[i];

    // Lane k looks after the cell of its warp's state number k.
    const int own_target = own_lane() * warps + own_warp();
    unsigned turn = 0;
    for (const tw_piece *piece = wave.pieces; piece < wave.pieces + wave.count; piece++) {
        const int rows = piece->rows;
        Value *cells = row_of<Value>(wave, piece->place);
        for (int row = 1; row < rows; row++, turn ^= 1, cells += pitch) {
            Value *own_cell = cells + pitch + first + own_target;
            const Value waiting = own_target < targets ? __ldcg(own_cell) : 0;
            if (own_target < targets && row + rows_ahead < rows)
                prefetch(own_cell + rows_ahead * pitch);
            Value *before = copies + turn * pitch;
            const Value highest = block_highest(await_row(cells, pitch, before), turn);
            Value own_best = highest;
            for (int target = own_warp(); target < targets; target += warps) {
                const Value best = target < on_chip
                                       ? best_way(before, kept + target * pitch, pitch)
                                       : best_way(before, into + int64_t{target} * pitch, pitch);
                own_best = target == own_target ? best : own_best;
            }
            if (own_target < targets)
                *static_cast<volatile Value *>(own_cell) = value_of(own_best - highest, waiting);
        }
    }
}

} // namespace

TW_FOR_BOTH_TYPES(forward, TW_MOST_THREADS, forward)
