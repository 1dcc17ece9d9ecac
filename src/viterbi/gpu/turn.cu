// The forward pass as (max, +) products: a matrix with the last row of each piece, times the
// transitions. This kernel runs between two products, with a block for each piece. It makes a row
// of the trellis from the last product, and from that row the operand of the next.
#include "viterbi/gpu/values.cuh"

template <class Value> __device__ void turn(const tw_wave &wave) {
    const int64_t line = int64_t{blockIdx.x} * wave.pitch;
    const int stride = TW_QUAD * static_cast<int>(blockDim.x);
    Value *cells = row_of<Value>(wave, wave.pieces[blockIdx.x].place + wave.step);
    Value *product = in_global<Value>(wave.product) + line;
    Value own = lowest<Value>();
    for (int state = own_thread() * TW_QUAD; state < wave.pitch; state += stride) {
        Quad<Value> values = quad_at(cells + state);
        if (wave.step > 0) {
            const Quad<Value> best = quad_at(product + state);
            for (int k = 0; k < TW_QUAD; k++)
                values.at[k] = value_of(best.at[k], values.at[k]);
            quad_at(cells + state) = values;
        }
        const Value none = lowest<Value>();
        quad_at(product + state) = {{none, none, none, none}};
        own = higher(highest_of(values), own);
    }
    const Value highest = block_highest(own, 0);
    for (int state = own_thread() * TW_QUAD; state < wave.pitch; state += stride) {
        Quad<Value> values = quad_at(cells + state);
        for (Value &value : values.at)
            value -= highest;
        quad_at(in_global<Value>(wave.current) + line + state) = values;
    }
}

TW_FOR_BOTH_TYPES(turn, TW_MOST_THREADS, turn)
