// What one lane of any edit kernel does: it holds W words of rows in registers, as P bit planes,
// and advances them by a chunk of 16 columns at a time. edit/myers.h explains the step, which takes
// 8 + P instructions a word.
#pragma once

#include "edit/gpu/arguments.h"
#include "edit/gpu/logic.cuh"
#include "edit/iupac.h"

// A word filled with the top bit of one byte.
__device__ __forceinline__ uint32_t spread_top_bit(uint32_t bytes, int byte) {
    uint32_t result;
    asm("prmt.b32 %0, %1, 0, %2;" : "=r"(result) : "r"(bytes), "r"(0x8888 + 0x1111 * byte));
    return result;
}

// The steps along 16 columns of a row: the plus bits in the high half and the minus bits in the low
// half, each with the first column highest.
using Edge = uint32_t;
constexpr Edge all_plus = 0xFFFF0000;

// The same bits with the first column lowest, as edit/last_row.h takes them.
__device__ __forceinline__ uint32_t plus_bits(Edge edge) {
    return __brev(edge) & 0xFFFF;
}
__device__ __forceinline__ uint32_t minus_bits(Edge edge) {
    return __brev(edge) >> 16;
}

__device__ __forceinline__ Edge top_row(tw_edit_mode mode) {
    return mode == TW_EDIT_INFIX ? 0 : all_plus;
}

struct String {
    const uint8_t *symbols;
    int length;
    bool backward;
};

// 16 symbols, four to a word, with a layer of words for each byte of a symbol that is compared.
template <int P> struct Chunk {
    static constexpr int layers = (P + 7) / 8;
    uint32_t quads[layers][4];

    // Four symbols, with one plane's bit at the top of each byte.
    __device__ __forceinline__ uint32_t lifted(const tw_edit_lifts &lifts, int plane,
                                               int quad) const {
        return layers == 1 ? quads[0][quad] * lifts.factors[plane % 8]
                           : quads[plane / 8][quad] << (7 - plane % 8);
    }
};

// A chunk on its way from memory: asking is apart from using, so that a lane can ask a step ahead.
// Positions outside the string are not read, and give symbols of no meaning.
template <int P, bool Bytes = P <= 8> struct Fetch;

template <int P> struct Fetch<P, true> {
    uint4 low, high; // the aligned blocks that the chunk lies across
    int offset;

    __device__ __forceinline__ Fetch(const String &string, int position) {
        const int first = string.backward ? string.length - TW_EDIT_CHUNK - position : position;
        offset = static_cast<int>((reinterpret_cast<uintptr_t>(string.symbols) + first) % 16);
        const int block = first - offset;
        const auto *blocks = reinterpret_cast<const uint4 *>(string.symbols + block);
        low = block > -16 && block < string.length ? __ldg(blocks) : uint4{};
        high = block > -32 && block + 16 < string.length ? __ldg(blocks + 1) : uint4{};
    }

    __device__ __forceinline__ Chunk<P> chunk(bool backward) const {
        uint32_t words[8] = {low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w};
#pragma unroll
        for (int i = 0; i < 6; i++)
            words[i] = offset & 8 ? words[i + 2] : words[i];
#pragma unroll
        for (int i = 0; i < 5; i++)
            words[i] = offset & 4 ? words[i + 1] : words[i];
        const int selector = (backward ? 0x0123 : 0x3210) + 0x1111 * (offset & 3);
#pragma unroll
        for (int i = 0; i < 4; i++)
            words[i] = __byte_perm(words[i], words[i + 1], selector);
        Chunk<P> result;
#pragma unroll
        for (int i = 0; i < 4; i++)
            result.quads[0][i] = recoded(backward ? words[3 - i] : words[i]);
        return result;
    }

    static __device__ __forceinline__ uint32_t recoded(uint32_t quad) {
        if (P != TW_IUPAC_PLANES)
            return quad;
        uint32_t bases = 0;
#pragma unroll
        for (int shift = 0; shift < 32; shift += 8)
            bases |= tw_iupac_bases(quad >> shift & 0xFF) << shift;
        return bases;
    }
};

template <int P> struct Fetch<P, false> {
    uint32_t symbols[TW_EDIT_CHUNK];

    __device__ __forceinline__ Fetch(const String &string, int position) {
        const auto *words = reinterpret_cast<const uint32_t *>(string.symbols);
#pragma unroll
        for (int i = 0; i < TW_EDIT_CHUNK; i++) {
            const int at = string.backward ? string.length - 1 - position - i : position + i;
            symbols[i] = at >= 0 && at < string.length ? __ldg(words + at) : 0;
        }
    }

    __device__ __forceinline__ Chunk<P> chunk(bool /*backward*/) const {
        Chunk<P> result;
#pragma unroll
        for (int layer = 0; layer < Chunk<P>::layers; layer++) {
#pragma unroll
            for (int i = 0; i < TW_EDIT_CHUNK; i += 4) {
                const int pick = 0x40 + 0x11 * layer;
                result.quads[layer][i / 4] =
                    __byte_perm(__byte_perm(symbols[i], symbols[i + 1], pick),
                                __byte_perm(symbols[i + 2], symbols[i + 3], pick), 0x5410);
            }
        }
        return result;
    }
};

template <int W, int P, bool Swaps> class Strip {
  public:
    // The swaps that the row above offers to a chunk, which advancing replaces with those of the
    // strip's last row: 16 bits, the first column highest.
    __device__ __forceinline__ uint32_t &offers() { return offered; }

    // Takes the pattern's rows from `top`, which is negative if they begin with padding.
    __device__ __forceinline__ Strip(const tw_edit_lifts &lifts, const String &pattern, int top,
                                     tw_edit_mode mode) {
#pragma unroll
        for (int w = 0; w < W; w++) {
            padding[w] = tw_low_bits(-(top + 32 * w));
            rising[w] = mode == TW_EDIT_INFIX ? ~0U : ~padding[w];
            falling[w] = was_costly[w] = 0;
            differed[w] = ~0U;
#pragma unroll
            for (int plane = 0; plane < P; plane++)
                planes[plane][w] = 0;
#pragma unroll
            for (int half = 1; half >= 0; half--)
                push_rows(
                    lifts, w,
                    Fetch<P>(pattern, top + 32 * w + TW_EDIT_CHUNK * half).chunk(pattern.backward));
#pragma unroll
            for (int plane = 0; P == TW_IUPAC_PLANES && plane < P; plane++)
                planes[plane][w] &= ~padding[w];
        }
    }

    // Advances by the first 4 * quads columns of a chunk, from the row above to the strip's last
    // row.
    __device__ __forceinline__ Edge advance(const tw_edit_lifts &lifts, Chunk<P> chunk, Edge above,
                                            int quads) {
        Edges edges = {above, above << 16, 0, 0, offered << 16, 0};
        // A whole chunk of the larger shapes would not fit the instruction cache.
        constexpr bool unrolled = W * (8 + P) <= 44;
#pragma unroll(unrolled ? 4 : 1)
        for (int quad = 0; quad < quads; quad++) {
            uint32_t lifted[P];
#pragma unroll
            for (int plane = 0; plane < P; plane++)
                lifted[plane] = chunk.lifted(lifts, plane, 0);
#pragma unroll
            for (int column = 0; column < 4; column++)
                step(lifted, column, edges);
#pragma unroll
            for (auto &layer : chunk.quads) { // registers cannot be indexed
                layer[0] = layer[1];
                layer[1] = layer[2];
                layer[2] = layer[3];
            }
        }
        offered = edges.offers_below << (TW_EDIT_CHUNK - 4 * quads);
        return (edges.plus_below << 16 | edges.minus_below) << (TW_EDIT_CHUNK - 4 * quads);
    }

  private:
    uint32_t offered = 0;

    uint32_t rising[W], falling[W], padding[W], planes[P][W];
    uint32_t differed[W], was_costly[W]; // only for swaps

    struct Edges {
        uint32_t plus_above, minus_above; // the next column's bits are at the top
        uint32_t plus_below, minus_below; // they enter at the bottom
        uint32_t offers_above, offers_below;
    };

    // Shifts 16 rows in at the top of a word.
    __device__ __forceinline__ void push_rows(const tw_edit_lifts &lifts, int w,
                                              const Chunk<P> &rows) {
#pragma unroll
        for (int plane = 0; plane < P; plane++) {
#pragma unroll
            for (int quad = 3; quad >= 0; quad--) {
                // The product has the top bits of the four bytes as its own top four.
                const uint32_t gathered =
                    (rows.lifted(lifts, plane, quad) & 0x80808080) * 0x00204081;
                planes[plane][w] = __funnelshift_l(gathered, planes[plane][w], 4);
            }
        }
    }

    __device__ __forceinline__ void step(const uint32_t (&lifted)[P], int column, Edges &edges) {
        uint32_t differs[W];
#pragma unroll
        for (int plane = 0; plane < P; plane++) {
            const uint32_t bit = spread_top_bit(lifted[plane], column);
#pragma unroll
            for (int w = 0; w < W; w++)
                differs[w] =
                    P == TW_IUPAC_PLANES
                        ? LOGIC(TW_DISJOINT, plane ? differs[w] : ~0U, planes[plane][w], bit)
                        : LOGIC(TW_DIFFERS, plane ? differs[w] : padding[w], planes[plane][w], bit);
        }
        if (Swaps) {
            const uint32_t last = take_swaps(differs, differed, was_costly, edges.offers_above);
            edges.offers_above <<= 1;
            edges.offers_below = __funnelshift_l(last, edges.offers_below, 1);
        }

        // One addition runs from the minus bit above, through every word, to the minus bit below.
        uint32_t sum[W];
#pragma unroll
        for (int w = 0; w < W; w++)
            sum[w] = TW_RISING_MATCH(rising[w], differs[w]);
        asm volatile("add.cc.u32 %0, %0, %0;" : "+r"(edges.minus_above));
#pragma unroll
        for (int w = 0; w < W; w++)
            asm volatile("addc.cc.u32 %0, %0, %1;" : "+r"(sum[w]) : "r"(rising[w]));
        asm volatile("addc.u32 %0, %0, %0;" : "+r"(edges.minus_below));

        uint32_t plus = edges.plus_above;
#pragma unroll
        for (int w = 0; w < W; w++) {
            const uint32_t minus_above = LOGIC(TW_MINUS_ABOVE, sum[w], rising[w], differs[w]);
            const uint32_t costly = LOGIC(TW_COSTLY, differs[w], minus_above, falling[w]);
            const uint32_t previous = plus;
            was_costly[w] = costly;
            plus = LOGIC(TW_PLUS, falling[w], costly, rising[w]);
            const uint32_t plus_above = __funnelshift_l(previous, plus, 1);
            rising[w] = LOGIC(TW_RISING, minus_above, costly, plus_above);
            falling[w] = TW_FALLING(plus_above, costly);
        }
        edges.plus_above <<= 1;
        edges.plus_below = __funnelshift_l(plus, edges.plus_below, 1);
    }
};
