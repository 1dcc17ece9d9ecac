// Compaction by tiles. A warp holds rows of 32 consecutive items, and a ballot places each row.
#include "compact/gpu/arguments.h"
#include "primitive/gpu/look_back.cuh"

namespace {

using Count = Sum<Integers<uint64_t>, false>;

template <class Word> struct Rows {
    static constexpr int rows = TW_TILE_BYTES / TW_TILE_THREADS / sizeof(Word);
    int64_t first;   // the lane's item in row 0
    unsigned inside; // a bit for each row in which the lane has an item
    unsigned kept;
    Word words[rows];

    __device__ Rows(const tw_compact_arguments &arguments, unsigned tile) {
        const tw_compact_job &job = arguments.job;
        const int64_t warp = int64_t{tile} * (TW_TILE_THREADS / TW_WARP) + own_warp();
        first = warp * TW_WARP * rows + own_lane();
        const int64_t left = TW_CLAMP(job.count - first, 0, TW_WARP * rows);
        inside = tw_low_bits(TW_CEIL_DIV(static_cast<int>(left), TW_WARP));
        kept = job.mask ? read_mask(job.mask + first) : 0;
        const Word *input = static_cast<const Word *>(job.input) + first;
        const unsigned loads = job.input ? inside : 0;
#pragma unroll
        for (int row = 0; row < rows; row++)
            words[row] = loads >> row & 1 ? input[row * TW_WARP] : 0;
        if (!job.mask)
            kept = inside & (arguments.range.floating ? test<true>(arguments.range)
                                                      : test<false>(arguments.range));
    }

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
            if (sizeof(Word) == 4 ? tw_compact_passes32(range, words[row])
                                  : tw_compact_passes64(range, words[row]))
                bits |= 1U << row;
        return given.outside ? ~bits : bits;
    }

    __device__ Count warp_total() const {
        const LaneTree<Sum<Integers<int>, false>, 5> lanes({__popc(kept), false});
        return {static_cast<uint64_t>(lanes.total.value), false};
    }

    // Writes item(row) of the chosen rows, for the whole warp, in order.
    template <class T, class Item>
    static __device__ void write(unsigned chosen, T *output, Item item) {
        unsigned place = 0;
#pragma unroll
        for (int row = 0; row < rows; row++) {
            const bool writes = chosen >> row & 1;
            const unsigned ballot = __ballot_sync(whole_warp, writes);
            if (writes)
                output[place + lanes_before(ballot)] = item(row);
            place += __popc(ballot);
        }
    }

    // `before` items were kept ahead of the warp's.
    __device__ void scatter(const tw_compact_job &job, int64_t before) const {
        unsigned chosen = kept;
#pragma unroll 1
        for (int side = 0; side <= job.partition; side++, chosen ^= inside) {
            const int64_t place = side ? *job.kept + first - own_lane() - before : before;
            if (job.values)
                write(chosen, static_cast<Word *>(job.values) + place,
                      [&](int row) { return words[row]; });
            if (job.indices)
                write(chosen, job.indices + place, [&](int row) { return first + row * TW_WARP; });
        }
    }
};

template <class Word> __device__ void fuse(const tw_compact_arguments &arguments) {
    const tw_compact_job &job = arguments.job;
    const unsigned tile = draw_tile(arguments.board.tickets);
    const Rows<Word> rows(arguments, tile);
    const Around<Count> warp = place_warp(
        rows.warp_total(), [&](Count total) { return look_back(arguments.board, tile, total); });
    if (!job.partition && tile == gridDim.x - 1 && threadIdx.x == TW_TILE_THREADS - 1)
        *job.kept = static_cast<int64_t>(warp.through.value);
    rows.scatter(job, static_cast<int64_t>(warp.before.value));
}

template <class Word> __device__ void count(const tw_compact_arguments &arguments) {
    place_warp(Rows<Word>(arguments, blockIdx.x).warp_total(), [&](Count total) {
        if (threadIdx.x == 0)
            arguments.counts[blockIdx.x] = total.value;
        return Around<Count>{};
    });
}

template <class Word> __device__ void scatter(const tw_compact_arguments &arguments) {
    const Rows<Word> rows(arguments, blockIdx.x);
    const Around<Count> warp = place_warp(rows.warp_total(), [&](Count total) {
        const Count through = {arguments.counts[blockIdx.x], false};
        return Around<Count>{{through.value - total.value, false}, through};
    });
    rows.scatter(arguments.job, static_cast<int64_t>(warp.before.value));
}

} // namespace

#define KERNEL(name, bits)                                                                         \
    extern "C" __global__ void __launch_bounds__(TW_TILE_THREADS, 4)                               \
        name##bits(const __grid_constant__ tw_compact_arguments arguments) {                       \
        name<uint##bits##_t>(arguments);                                                           \
    }

KERNEL(fuse, 32)
KERNEL(fuse, 64)
KERNEL(count, 32)
KERNEL(count, 64)
KERNEL(scatter, 32)
KERNEL(scatter, 64)

// Between the scan and the scatter: `counts` points at the last tile's.
extern "C" __global__ void report(const __grid_constant__ tw_compact_arguments arguments) {
    *arguments.job.kept = static_cast<int64_t>(*arguments.counts);
}
