// The forward pass of one piece at a time on the whole GPU. A block has a run of target states, and
// keeps the ways into them in shared memory for the whole launch, or as many as fit. A thread has a
// quad of the row before, which it tries against each target. Warps leave their maxima in shared
// memory, and the block's first threads finish a target each and write them together.
//
// There is no barrier between blocks. A cell's sign says whether it has its value yet, so a thread
// reads its quad until it is complete. The launch is cooperative: all blocks run at once.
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

template <class Value> __device__ Quad<Value> await(const Value *cells) {
    Quad<Value> values;
    do
        values = look_at(cells);
    while (highest_of(values) > 0);
    return values;
}

template <class Value> __device__ Value best_way(const Quad<Value> values, const Quad<Value> ways) {
    return higher(best_of(values.at[0] + ways.at[0], values.at[1], ways.at[1]),
                  best_of(values.at[2] + ways.at[2], values.at[3], ways.at[3]));
}

template <class Value> struct Block {
    int pitch, targets, on_chip;
    Value *kept, *into; // the ways into its targets, in shared and in global memory

    // Lane k gets the warp's best way into target k, for a quad of targets that are independent
    // enough to hide each other's latency.
    __device__ Value best_of_four(const Quad<Value> &values, Value *ways) const {
        Quad<Value> best;
        for (int k = 0; k < TW_QUAD; k++)
            best.at[k] = best_way(values, quad_at(ways + k * pitch));
        Value own = 0;
        for (int k = 0; k < TW_QUAD; k++) {
            const Value highest = warp_highest(best.at[k]);
            own = own_lane() == k ? highest : own;
        }
        return own;
    }

    // Leaves in maxima[run][target] the best way from each run of 32 quads. The target after the
    // last gets the run's highest value.
    __device__ void search(const Value *before, Value *maxima) const {
        for (int run = own_warp(); run < tw_grid_runs(pitch); run += warps_in_block()) {
            // Lanes past the end repeat the last quad, which changes no maximum.
            const int from = TW_MIN((run * TW_WARP + own_lane()) * TW_QUAD, pitch - TW_QUAD);
            const Quad<Value> values = await(before + from);
            Value *own_maxima = maxima + run * (targets + 1);
            const Value highest = warp_highest(highest_of(values));
            for (int target = 0; target < targets; target += TW_QUAD) {
                const Value best = target < on_chip
                                       ? best_of_four(values, kept + target * pitch + from)
                                       : best_of_four(values, into + target * pitch + from);
                if (own_lane() < TW_QUAD)
                    own_maxima[target + own_lane()] = best;
            }
            if (own_lane() == 0)
                own_maxima[targets] = highest;
        }
    }

    // The best way into a target, counted down from the highest value of the row before.
    __device__ Value finish(const Value *maxima, int target) const {
        Value best = lowest<Value>();
        Value highest = best;
#pragma unroll 4
        for (int run = 0; run < tw_grid_runs(pitch); run++, maxima += targets + 1) {
            best = higher(maxima[target], best);
            highest = higher(maxima[targets], highest);
        }
        return best - highest;
    }
};

template <class Value> __device__ void forward(const tw_wave &wave) {
    const int pitch = wave.pitch;
    const int first = static_cast<int>(blockIdx.x) * wave.targets;
    const int targets = TW_MIN(wave.targets, pitch - first);
    const Block<Value> block = {pitch, targets, TW_MIN(wave.on_chip, targets),
                                launch_shared<Value>(),
                                in_global<Value>(wave.matrix.into) + int64_t{first} * pitch};
    for (int i = own_thread(); i < block.on_chip * pitch; i += static_cast<int>(blockDim.x))
        block.kept[i] = block.into[i];
    __syncthreads();

    const bool finishes = own_thread() < targets;
    int turn = 0; // between two sets of maxima, so that one barrier is enough
    for (const tw_piece *piece = wave.pieces; piece < wave.pieces + wave.count; piece++) {
        const int rows = piece->rows;
        Value *before = row_of<Value>(wave, piece->place);
        for (int row = 1; row < rows; row++, turn ^= 1, before += pitch) {
            Value *cell = before + pitch + first + own_thread();
            const Value waiting = finishes ? __ldcg(cell) : 0;
            if (finishes && row + rows_ahead < rows)
                prefetch(cell + rows_ahead * pitch);
            Value *maxima =
                block.kept + wave.on_chip * pitch + turn * tw_grid_runs(pitch) * (targets + 1);
            block.search(before, maxima);
            __syncthreads();
            if (finishes)
                *static_cast<volatile Value *>(cell) =
                    value_of(block.finish(maxima, own_thread()), waiting);
        }
    }
}

} // namespace

TW_FOR_BOTH_TYPES(forward, TW_MOST_THREADS, forward)
