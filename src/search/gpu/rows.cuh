// What one lane of the sweep does: it holds a whole pattern's rows in W words, and advances them by
// a column. edit/myers.h explains the step. Since a warp has one pattern, `differs` comes from a
// table in shared memory, and a word takes 7 instructions whatever the alphabet.
#pragma once

#include "edit/gpu/logic.cuh"
#include "edit/iupac.h"
#include "search/gpu/arguments.h"

// Fills a warp's table with the rows that differ from each code. The pattern is padded at the top.
template <int W, int Layers>
__device__ __forceinline__ void fill_table(const tw_search_sweeping &arguments,
                                           const tw_search_pattern &pattern, uint32_t *table) {
    constexpr int stride = TW_SEARCH_STRIDE(W);
    const int lane = static_cast<int>(threadIdx.x % TW_WARP);
    __syncwarp();
    for (int i = lane; i < arguments.text.code_count * stride; i += TW_WARP)
        table[i] = ~0U;
    __syncwarp();
    for (int row = lane; row < pattern.m; row += TW_WARP) {
        const int bit = 32 * W - pattern.m + row;
        const uint32_t symbol =
            tw_symbol_at(arguments.queries, Layers == 1 ? 1 : 4, pattern.symbols + row);
        const auto clear = [&](uint32_t code) {
            atomicAnd(&table[code * stride + bit / 32], ~(1U << bit % 32));
        };
        if (Layers == 2) {
            clear(symbol & 0xFF);
            clear(256 + (symbol >> 8));
        } else if (arguments.iupac) {
            for (uint32_t bases = 1; bases < 16; bases++)
                if (bases & tw_iupac_bases(symbol))
                    clear(bases);
        } else {
            clear(arguments.text.code_of[symbol]);
        }
    }
    __syncwarp();
}

// The codes of 16 columns, which are taken four at a time.
template <int Layers> struct Codes {
    uint4 layers[Layers];

    __device__ __forceinline__ explicit Codes(const uint4 *block) {
#pragma unroll
        for (int layer = 0; layer < Layers; layer++)
            layers[layer] = __ldg(block + layer);
    }

    __device__ __forceinline__ uint32_t at(int layer, int column) const {
        return __byte_perm(layers[layer].x, 0, 0x4440 + column) + 256 * layer;
    }

    __device__ __forceinline__ void next_quad() {
#pragma unroll
        for (uint4 &layer : layers)
            layer = {layer.y, layer.z, layer.w, 0};
    }
};

// With `Open`, the top row may be level, and the steps of the last row are kept.
template <int W, int Layers, bool Swaps, bool Open> class Rows {
  public:
    __device__ __forceinline__ Rows(const uint32_t *table, int m, tw_edit_mode mode)
        : table(table), top_row(Open && mode == TW_EDIT_INFIX ? ~0U : 0) {
#pragma unroll
        for (int w = 0; w < W; w++) {
            rising[w] = top_row | ~tw_low_bits(32 * (W - w) - m);
            falling[w] = was_costly[w] = 0;
            differed[w] = ~0U;
        }
    }

    __device__ __forceinline__ void step(const Codes<Layers> &codes, int column) {
        uint32_t differs[W] = {};
#pragma unroll
        for (int layer = 0; layer < Layers; layer++)
            look_up(codes.at(layer, column), differs);
        if (Swaps)
            take_swaps(differs, differed, was_costly, 0);
        uint32_t sum[W];
#pragma unroll
        for (int w = 0; w < W; w++)
            sum[w] = TW_RISING_MATCH(rising[w], differs[w]);
        asm volatile("add.cc.u32 %0, %0, %1;" : "+r"(sum[0]) : "r"(rising[0]));
#pragma unroll
        for (int w = 1; w < W; w++)
            asm volatile("addc.cc.u32 %0, %0, %1;" : "+r"(sum[w]) : "r"(rising[w]));
        if (Open)
            asm volatile("addc.u32 %0, %0, %0;" : "+r"(minus_below));

        uint32_t not_plus = top_row;
#pragma unroll
        for (int w = 0; w < W; w++) {
            const uint32_t minus_above = LOGIC(TW_MINUS_ABOVE, sum[w], rising[w], differs[w]);
            const uint32_t costly = was_costly[w] =
                LOGIC(TW_COSTLY, differs[w], minus_above, falling[w]);
            const uint32_t previous = not_plus;
            not_plus = LOGIC(TW_NOT_PLUS, falling[w], costly, rising[w]);
            const uint32_t above =
                w || Open ? __funnelshift_l(previous, not_plus, 1) : not_plus << 1;
            rising[w] = LOGIC(TW_RISING_FROM_NOT_PLUS, minus_above, costly, above);
            falling[w] = LOGIC(TW_FALLING_FROM_NOT_PLUS, costly, above, 0);
        }
        if (Open)
            plus_below = ~__funnelshift_l(not_plus, ~plus_below, 1);
    }

    // The steps of the last row over the latest block of columns, the first in the top bit.
    __device__ __forceinline__ uint32_t rises() const {
        return plus_below << (32 - TW_SEARCH_BLOCK);
    }
    __device__ __forceinline__ uint32_t falls() const {
        return minus_below << (32 - TW_SEARCH_BLOCK);
    }

    // The score of the current column, less that of its top row, with `below` rows left out.
    __device__ __forceinline__ int surplus(int below) const {
        int sum = 0;
#pragma unroll
        for (int w = 0; w < W; w++) {
            const uint32_t rows = tw_low_bits(32 * (W - w) - below);
            sum += __popc(rising[w] & rows) - __popc(falling[w] & rows);
        }
        return sum;
    }

  private:
    const uint32_t *table;
    uint32_t top_row;                         // the complement of its plus bits
    uint32_t plus_below = 0, minus_below = 0; // they enter at the bottom
    uint32_t rising[W], falling[W];
    uint32_t differed[W], was_costly[W]; // only for swaps

    __device__ __forceinline__ void look_up(uint32_t code, uint32_t (&differs)[W]) const {
        struct alignas(4 * TW_MIN(TW_SEARCH_STRIDE(W), 4)) Entry {
            uint32_t words[TW_SEARCH_STRIDE(W)];
        };
        const Entry entry = reinterpret_cast<const Entry *>(table)[code];
#pragma unroll
        for (int w = 0; w < W; w++)
            differs[w] |= entry.words[w];
    }
};
