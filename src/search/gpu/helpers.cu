// The kernels before and after a sweep. A thread owns a block of the text, or a hit.
#include "search/gpu/arguments.h"

extern "C" __global__ void write_codes(const __grid_constant__ tw_search_coding arguments) {
    __shared__ uint8_t code_of[TW_SEARCH_HELPER_BLOCK];
    const tw_search_text &text = arguments.text;
    code_of[threadIdx.x] = text.code_of[threadIdx.x];
    __syncthreads();
    const int64_t block = static_cast<int64_t>(blockIdx.x) * blockDim.x + threadIdx.x;
    if (block >= text.block_count)
        return;
    int64_t low = 0;
    for (int64_t high = text.piece_count; high - low > 1;) {
        const int64_t middle = (low + high) / 2;
        (text.pieces[middle].first_block <= block ? low : high) = middle;
    }
    const tw_search_piece piece = text.pieces[low];
    const auto column = static_cast<int32_t>(block - piece.first_block) * TW_SEARCH_BLOCK;
    const int64_t first = arguments.target_offsets[piece.target] - arguments.target_offsets[0] +
                          piece.column + column;
    for (int layer = 0; layer < text.layers; layer++) {
        uint32_t quads[4] = {};
#pragma unroll
        for (int i = 0; i < TW_SEARCH_BLOCK; i++) {
            if (column + i >= piece.length)
                break;
            const uint32_t symbol =
                tw_symbol_at(arguments.job.targets, arguments.job.symbol_size, first + i);
            quads[i / 4] |= (text.layers == 1 ? code_of[symbol] : symbol >> 8 * layer & 0xFF)
                            << 8 * (i % 4);
        }
        reinterpret_cast<uint4 *>(text.codes)[block * text.layers + layer] = {quads[0], quads[1],
                                                                              quads[2], quads[3]};
    }
}

extern "C" __global__ void mark_results(const __grid_constant__ tw_search_marking arguments) {
    const int64_t index = static_cast<int64_t>(blockIdx.x) * blockDim.x + threadIdx.x;
    if (index < arguments.count)
        arguments.mask[index] = tw_search_keeps(&arguments.sink, index);
}
