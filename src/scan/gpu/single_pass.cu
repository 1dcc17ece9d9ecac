// The scan that reads and writes each item once. Lanes, warps and tiles all add aligned blocks
// pairwise and then from the left, so one kernel serves integers and the fixed order of floats.
#include "primitive/gpu/look_back.cuh"
#include "primitive/gpu/stage.cuh"
#include "scan/gpu/arithmetic.cuh"

namespace {

// A bit for each of the lane's items that starts a segment. The warp's items start at `first`.
template <int LaneItems>
__device__ unsigned find_heads(tw_segments segments, int64_t first, bool continues) {
    __shared__ unsigned heads[TW_TILE_THREADS];
    heads[threadIdx.x] = 0;
    __syncwarp();
    int64_t segment =
        search_as_warp(0, segments.count, [&](int64_t s) { return segments.offsets[s] < first; });
    bool inside;
    do {
        const int64_t own = segment + own_lane();
        const uint64_t place = own < segments.count
                                   ? static_cast<uint64_t>(segments.offsets[own]) - first
                                   : UINT64_MAX;
        inside = place < TW_WARP * LaneItems;
        if (inside)
            atomicOr(&heads[own_warp() * TW_WARP + place / LaneItems], 1U << place % LaneItems);
        segment += TW_WARP;
    } while (__all_sync(whole_warp, inside));
    __syncwarp();
    return heads[threadIdx.x] & ~unsigned{continues && first == 0 && own_lane() == 0};
}

// A lane's items, taken in order. Every index is a constant once the loops are unrolled, so only
// the few blocks that are still needed take registers.
template <class A, bool Segmented, class Part> struct Walk {
    using S = Sum<A, Segmented>;
    using Word = typename A::Word;
    Part stage;
    tw_order order;
    unsigned heads;
    Word words[Part::chunk_words];
    S blocks[Part::lane_words + 1]; // of the largest aligned block that ends before each item

    __device__ S take(int item) {
        if (item % Part::chunk_words == 0) {
            const uint4 chunk = stage.own_chunk(item / Part::chunk_words);
            memcpy(words, &chunk, sizeof chunk);
        }
        S block = {A::value(order, words[item % Part::chunk_words]), (heads >> item & 1) != 0};
#pragma unroll
        for (int width = 1; width < Part::lane_words; width *= 2)
            if ((item + 1) % (2 * width) == 0)
                block = blocks[item + 1 - width] + block;
        return blocks[item + 1] = block;
    }

    __device__ S total() {
#pragma unroll
        for (int item = 0; item < Part::lane_words; item++)
            take(item);
        return blocks[Part::lane_words];
    }

    // Replaces the items by their outputs.
    __device__ void finish(const tw_scan_job &job, Around<S> around, bool first_of_all) {
        const auto opening = static_cast<Word>(tw_scan_opening(&job));
        S sums[Part::lane_words + 1];
        sums[0] = around.before;
        Word before = first_of_all ? opening : A::word(order, sums[0].value);
#pragma unroll
        for (int item = 0; item < Part::lane_words; item++) {
            const S block = take(item);
            const int end = item + 1;
            sums[end] = end == Part::lane_words ? around.through : sums[end & item] + block;
            const Word through = A::word(order, sums[end].value);
            before = Segmented && heads >> item & 1 ? opening : before;
            words[item % Part::chunk_words] = job.exclusive ? before : through;
            before = through;
            if (end % Part::chunk_words == 0) {
                uint4 chunk;
                memcpy(&chunk, words, sizeof chunk);
                stage.own_chunk(item / Part::chunk_words) = chunk;
            }
        }
    }
};

// Gives each warp the sums around it, from its total.
template <class S>
__device__ Around<S> place_warp(tw_gpu_board board, unsigned tile, S total, S start) {
    constexpr int levels = 3;
    static_assert(1 << levels == TW_TILE_WARPS, "the tree covers the block");
    __shared__ S totals[TW_TILE_WARPS];
    if (own_lane() == 0)
        totals[own_warp()] = total;
    __syncthreads();
    const LaneTree<S, levels> warps(totals[own_lane() % TW_TILE_WARPS]);
    post_tile(board, tile, warps.total);
    return warps.around(look_back(board, tile, warps.total, start), own_warp());
}

template <class A, bool Segmented, int TileKib>
__device__ void scan(const tw_scan_pass_arguments &arguments) {
    using S = Sum<A, Segmented>;
    using Word = typename A::Word;
    using Part = Stage<Word, TileKib, Reading::by_lanes>;
    const tw_scan_job &job = arguments.job;
    prefetch_tile(job.input, Part::tile_bytes);
    const unsigned tile = draw_tile(arguments.board.tickets);
    const int64_t first = Part::first(tile);
    const Part stage;
    stage.start_load(static_cast<const Word *>(job.input) + first, job.count - first);
    const unsigned heads =
        Segmented ? find_heads<Part::lane_words>(job.segments, first, job.continues) : 0;
    await_copies();

    Walk<A, Segmented, Part> walk = {stage, tw_scan_order(&job), heads};
    const S own = walk.total();
    LaneTree<S, 5> lanes(own);
    const Around<S> warp =
        place_warp(arguments.board, tile, lanes.total, S{value_before<A>(job), false});
    // The tree and the chunks' addresses are worked out again: to keep them would spill registers.
    walk.stage.own = anew(stage.own);
    if (sizeof own.value == 8)
        lanes = LaneTree<S, 5>(own);
    walk.finish(job, lanes.around(warp, own_lane()),
                tile == 0 && threadIdx.x == 0 && !job.continues);
    stage.store(static_cast<Word *>(job.output) + first, job.count - first);
}

} // namespace

#define KERNEL(name, resident, ...)                                                                \
    extern "C" __global__ void __launch_bounds__(TW_TILE_THREADS, resident)                        \
        name(const __grid_constant__ tw_scan_pass_arguments arguments) {                           \
        scan<__VA_ARGS__>(arguments);                                                              \
    }
#define TILE_KERNELS(name, arithmetic, kib)                                                        \
    KERNEL(name, TW_RESIDENT_TILES, arithmetic, false, kib)                                        \
    KERNEL(name##_segments, TW_MIN(TW_RESIDENT_TILES, 4), arithmetic, true, kib)
#define KERNELS(name, arithmetic)                                                                  \
    TILE_KERNELS(name##_small, arithmetic, TW_SMALL_TILE_KIB)                                      \
    TILE_KERNELS(name##_large, arithmetic, TW_LARGE_TILE_KIB)

KERNELS(add32, Wrapping<uint32_t>)
KERNELS(add64, Wrapping<uint64_t>)
KERNELS(rank32, Ranks<uint32_t>)
KERNELS(rank64, Ranks<uint64_t>)
KERNELS(float32, Floats32)
KERNELS(float64, Floats64)
