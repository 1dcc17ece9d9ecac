// Compaction by tiles. A warp holds rows of 32 consecutive items, and a ballot places each row.
#include "compact/gpu/arguments.h"
#include "primitive/gpu/look_back.cuh"
#include "primitive/gpu/stage.cuh"

namespace {

using Count = Sum<Integers<uint64_t>, false>;

// How many items the tile keeps, and how many of them in the warps before this one.
struct Kept {
    int total, before;

    explicit __device__ Kept(int by_warp) {
        __shared__ int totals[TW_TILE_WARPS];
        if (own_lane() == 0)
            totals[own_warp()] = by_warp;
        __syncthreads();
        const int own = own_lane() < TW_TILE_WARPS ? totals[own_lane()] : 0;
        total = warp_sum(own);
        before = warp_sum(own_lane() < own_warp() ? own : 0);
    }
};

template <class Word, int TileKib> struct Rows {
    using Part = Stage<Word, TileKib, Reading::by_rows>;
    static constexpr int rows = Part::lane_words;
    Part stage;
    int64_t first;   // the lane's item in row 0
    unsigned inside; // a bit for each row in which the lane has an item
    unsigned kept;
    int total; // that the warp keeps

    __device__ Rows(const tw_compact_arguments &arguments, unsigned tile) {
        const tw_compact_job &job = arguments.job;
        const int64_t start = Part::first(tile);
        if (job.input)
            stage.start_load(static_cast<const Word *>(job.input) + start, job.count - start);
        first = start + own_lane();
        const int64_t left = TW_CLAMP(job.count - first, 0, TW_WARP * rows);
        inside = tw_low_bits(TW_CEIL_DIV(static_cast<int>(left), TW_WARP));
        kept = job.mask ? read_mask(job.mask + first) : 0;
        await_copies();
        if (!job.mask)
            kept = inside & (arguments.range.floating ? test<true>(arguments.range)
                                                      : test<false>(arguments.range));
        total = warp_sum(__popc(kept));
    }

    __device__ Word word(int row) const { return stage.word(row * TW_WARP + own_lane()); }

    __device__ unsigned read_mask(const uint8_t *mask) const {
        unsigned bits = 0;
#pragma unroll
        for (int row = 0; row < rows; row++)
            bits |= static_cast<unsigned>((inside >> row & 1 ? mask[row * TW_WARP] : 0) != 0)
                    << row;
        return bits;
    }

    template <bool Floating> __device__ unsigned test(tw_compact_range given) const {
        const tw_compact_range range = {given.low, given.span, Floating, false};
        unsigned bits = 0;
#pragma unroll
        for (int row = 0; row < rows; row++)
            if (sizeof(Word) == 4 ? tw_compact_passes32(range, word(row))
                                  : tw_compact_passes64(range, word(row)))
                bits |= 1U << row;
        return given.outside ? ~bits : bits;
    }

    static __device__ bool packs(const tw_compact_job &job) {
        return job.values && !job.partition;
    }

    // Moves what is kept to the start of the warp's stage. No item passes the row that it came
    // from.
    __device__ void pack(const tw_compact_job &job) const {
        if (!packs(job))
            return;
        constexpr int batch = TW_MIN(rows, 8);
        Word *packed = reinterpret_cast<Word *>(stage.chunks);
#pragma unroll
        for (int first_row = 0; first_row < rows; first_row += batch) {
            Word words[batch];
#pragma unroll
            for (int i = 0; i < batch; i++)
                words[i] = word(first_row + i);
            __syncwarp();
            packed = write<batch>(kept, first_row, packed, [&](int i) { return words[i]; });
        }
        __syncwarp();
    }

    // Writes the packed items in whole lines of the cache, which are the first to be evicted.
    __device__ void deliver(Word *output) const {
        const auto *packed = reinterpret_cast<const Word *>(stage.chunks);
        const auto skew =
            static_cast<int>(reinterpret_cast<uintptr_t>(output) / sizeof(Word) % TW_WARP);
        int i = own_lane() - skew;
        if (i >= 0 && i < total)
            __stcs(output + i, packed[i]);
#pragma unroll 4
        for (i += TW_WARP; i < total; i += TW_WARP)
            __stcs(output + i, packed[i]);
    }

    // Writes item(row) of the chosen rows, for the whole warp, in order. Returns their end.
    template <int RowCount, class T, class Item>
    static __device__ T *write(unsigned chosen, int first_row, T *output, Item item) {
        const unsigned lower_lanes = anew((1U << own_lane()) - 1);
#pragma unroll
        for (int row = 0; row < RowCount; row++) {
            const bool writes = anew(chosen & 1U << (first_row + row)) != 0;
            const unsigned ballot = __ballot_sync(whole_warp, writes);
            if (writes)
                output[__popc(ballot & lower_lanes)] = item(row);
            output += __popc(ballot);
        }
        return output;
    }

    // `before` items were kept ahead of the warp's.
    __device__ void scatter(const tw_compact_job &job, int64_t before) const {
        unsigned chosen = kept;
#pragma unroll 1
        for (int side = 0; side <= job.partition; side++, chosen ^= inside) {
            const int64_t place = side ? *job.kept + first - own_lane() - before : before;
            if (packs(job))
                deliver(static_cast<Word *>(job.values) + place);
            else if (job.values)
                write<rows>(chosen, 0, static_cast<Word *>(job.values) + place,
                            [&](int row) { return word(row); });
            if (job.indices)
                write<rows>(chosen, 0, job.indices + place,
                            [&](int row) { return first + row * TW_WARP; });
        }
    }
};

template <class Word, int TileKib> __device__ void fuse(const tw_compact_arguments &arguments) {
    const tw_compact_job &job = arguments.job;
    prefetch_tile(job.input, 1024 * TileKib);
    const unsigned tile = draw_tile(arguments.board.tickets);
    const Rows<Word, TileKib> rows(arguments, tile);
    const Kept kept(rows.total);
    const Count total = {static_cast<uint64_t>(kept.total), false};
    post_tile(arguments.board, tile, total);
    // Packing fills the wait for other tiles, but a tile that closes a run is waited for itself.
    const bool packs_first = !closes_run(tile, 0);
    if (packs_first)
        rows.pack(job);
    const auto before = static_cast<int64_t>(look_back(arguments.board, tile, total).before.value);
    if (!packs_first)
        rows.pack(job);
    if (!job.partition && tile == gridDim.x - 1 && threadIdx.x == 0)
        *job.kept = before + kept.total;
    rows.scatter(job, before + kept.before);
}

template <class Word, int TileKib> __device__ void count(const tw_compact_arguments &arguments) {
    const Kept kept(Rows<Word, TileKib>(arguments, blockIdx.x).total);
    if (threadIdx.x == 0)
        arguments.counts[blockIdx.x] = kept.total;
}

template <class Word, int TileKib> __device__ void scatter(const tw_compact_arguments &arguments) {
    const Rows<Word, TileKib> rows(arguments, blockIdx.x);
    const Kept kept(rows.total);
    const auto through = static_cast<int64_t>(arguments.counts[blockIdx.x]);
    rows.pack(arguments.job);
    rows.scatter(arguments.job, through - kept.total + kept.before);
}

} // namespace

#define KERNEL(name, ...)                                                                          \
    extern "C" __global__ void __launch_bounds__(TW_TILE_THREADS, TW_RESIDENT_TILES)               \
        name(const __grid_constant__ tw_compact_arguments arguments) {                             \
        __VA_ARGS__(arguments);                                                                    \
    }

KERNEL(fuse_small32, fuse<uint32_t, TW_SMALL_TILE_KIB>)
KERNEL(fuse_small64, fuse<uint64_t, TW_SMALL_TILE_KIB>)
KERNEL(fuse_large32, fuse<uint32_t, TW_LARGE_TILE_KIB>)
KERNEL(fuse_large64, fuse<uint64_t, TW_LARGE_TILE_KIB>)
KERNEL(count32, count<uint32_t, TW_LARGE_TILE_KIB>)
KERNEL(count64, count<uint64_t, TW_LARGE_TILE_KIB>)
KERNEL(scatter32, scatter<uint32_t, TW_LARGE_TILE_KIB>)
KERNEL(scatter64, scatter<uint64_t, TW_LARGE_TILE_KIB>)

// Between the scan and the scatter: `counts` points at the last tile's.
extern "C" __global__ void report(const __grid_constant__ tw_compact_arguments arguments) {
    *arguments.job.kept = static_cast<int64_t>(*arguments.counts);
}
