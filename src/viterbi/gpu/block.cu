// The forward pass for up to 256 states. A block of one to sixteen warps has a piece. A thread has
// one state, and keeps the ways into it in registers, or as many as fit; where two threads share a
// state, each has half. The row before is broadcast from shared memory.
#include "viterbi/gpu/values.cuh"

template <class Value, int STATES, int SHARERS> __device__ void forward(const tw_wave &wave) {
    constexpr int ways = STATES / SHARERS;
    constexpr int kept = TW_KEPT_WAYS(STATES, SHARERS) / TW_QUAD;
    constexpr int warps = STATES * SHARERS / TW_WARP;
    __shared__ Quad<Value> rows[2][STATES / TW_QUAD];
    __shared__ Value tops[2][warps];
    const tw_piece &piece = wave.pieces[blockIdx.x];
    const int state = own_thread() / SHARERS;
    const int share = own_thread() % SHARERS;
    const bool real = state < wave.pitch;
    const bool writes = real && share == 0;

    // Sharers take turns by the quad, and so read from different banks.
    Quad<Value> own_ways[kept];
    const auto into = [&](int q) -> Quad<Value> & {
        return q < kept ? own_ways[q]
                        : launch_shared<Quad<Value>>()[(q - kept) * warps * TW_WARP + own_thread()];
    };
#pragma unroll
    for (int q = 0; q < ways / TW_QUAD; q++) {
        const int from = (q * SHARERS + share) * TW_QUAD;
        const Value floor = floor_of<Value>();
        into(q) = real && from < wave.pitch
                      ? quad_at(in_global<Value>(wave.matrix.into) + state * wave.pitch + from)
                      : Quad<Value>{{floor, floor, floor, floor}};
    }

    const int pitch = wave.pitch;
    const int count = piece.rows;
    Value *cell = row_of<Value>(wave, piece.place) + state;
    Value value = writes ? *cell : 3 * floor_of<Value>();
    Value waiting = writes && count > 1 ? cell[pitch] : 0;
    for (int row = 1; row < count; row++) {
        cell += pitch;
        const Value emission = waiting;
        if (writes && row + 1 < count)
            waiting = cell[pitch];
        if (writes && row + rows_ahead < count)
            prefetch(cell + rows_ahead * pitch);
        if (share == 0)
            rows[row % 2][state / TW_QUAD].at[state % TW_QUAD] = value;
        Value highest = warp_highest(value);
        if (warps > 1 && own_lane() == 0)
            tops[row % 2][own_warp()] = highest;
        __syncthreads();
        if (warps > 8)
            highest = warp_highest(tops[row % 2][own_lane() % warps]);
        for (int warp = 0; warps > 1 && warps <= 8 && warp < warps; warp++)
            highest = higher(tops[row % 2][warp], highest);

        Quad<Value> best;
#pragma unroll
        for (int q = 0; q < ways / TW_QUAD; q++) {
            const Quad<Value> before = rows[row % 2][q * SHARERS + share];
            const Quad<Value> weights = into(q);
            for (int k = 0; k < TW_QUAD; k++)
                best.at[k] = q ? best_of(best.at[k], before.at[k], weights.at[k])
                               : before.at[k] + weights.at[k];
        }
        Value most = highest_of(best);
        if (SHARERS > 1)
            most = higher(__shfl_xor_sync(whole_warp, most, 1), most);
        if (writes)
            *cell = value = value_of(most - highest, emission);
    }
}

#define BOTH_TYPES(STATES, SHARERS)                                                                \
    TW_FOR_BOTH_TYPES(states##STATES, (STATES) * (SHARERS), forward, STATES, SHARERS)
#define NARROW(STATES, SHARERS)                                                                    \
    TW_FOR_TYPE(states##STATES##_narrow, (STATES) * (SHARERS), forward<int, STATES, SHARERS>)
TW_BLOCK_SHAPES(BOTH_TYPES, NARROW)
