// The GPU's sweep. A warp owns a pattern and a slice of the groups of 32 pieces, and a lane owns a
// piece of each group. Lanes share only the pattern's table and its bound, which search/sink.h
// shows to be safe to lower at any time.
#include <string.h>

#include "search/gpu/rows.cuh"

namespace {

__device__ __noinline__ void list_hit(const tw_search_sink &sink, const tw_search_pattern *pattern,
                                      int target, int end, int distance) {
    uint64_t key = 0;
    if (!tw_search_admit(&sink, pattern, target, end, distance, &key))
        return;
    const unsigned long long place = atomicAdd(sink.hits.count, 1ULL);
    if (place < sink.hits.capacity)
        sink.hits.keys[place] = key;
}

template <typename Record> __device__ __forceinline__ Record load_whole(const Record *place) {
    static_assert(sizeof(Record) == sizeof(uint4));
    const uint4 words = __ldg(reinterpret_cast<const uint4 *>(place));
    Record record;
    memcpy(&record, &words, sizeof record);
    return record;
}

template <int W, int Layers, bool Swaps> struct Sweep {
    // Larger shapes would not fit the instruction cache.
    static constexpr int quads_unrolled = W * Layers <= 2 ? 4 : 1;
    static constexpr int columns_unrolled = W <= 16 ? 4 : W <= 32 ? 2 : 1;

    const tw_search_sweeping &arguments;
    const tw_search_pattern *listed;
    tw_search_pattern pattern;
    const uint32_t *table;

    __device__ __forceinline__ const uint4 *blocks(uint32_t first) const {
        return reinterpret_cast<const uint4 *>(arguments.text.codes) +
               static_cast<size_t>(first) * Layers;
    }

    __device__ __forceinline__ void report(int target, int distance, int bound) const {
        const tw_search_sink &sink = arguments.sink;
        if (sink.matrix)
            tw_search_write(sink.matrix, sink.distance_size,
                            pattern.query * sink.matrix_columns + target, min(distance, bound + 1));
        else if (distance <= bound)
            list_hit(sink, listed, target, 0, distance);
    }

    // The distance, or any value over the bound. Scores never fall along a diagonal, so a lane
    // stops once the diagonal that ends its matrix is over the bound.
    __device__ __forceinline__ int whole(const tw_search_piece &piece, int bound) const {
        const int n = piece.length;
        Rows<W, Layers, Swaps, false> rows(table, pattern.m, TW_EDIT_GLOBAL);
        int pause = tw_search_depth(arguments.steps_per_edit, bound) + TW_MAX(n - pattern.m, 0);
        const uint4 *block = blocks(piece.first_block);
        for (int column = 0; column < n; block += Layers) {
            Codes<Layers> codes(block);
#pragma unroll quads_unrolled
            for (int quad = 0; quad < 4; quad++, codes.next_quad()) {
                if (column + 4 > n) {
#pragma unroll 1
                    for (int i = 0; column + i < n; i++)
                        rows.step(codes, i);
                    return n + rows.surplus(0);
                }
#pragma unroll columns_unrolled
                for (int i = 0; i < 4; i++)
                    rows.step(codes, i);
                column += 4;
                if (column >= pause && column + 2 < n) {
                    if (column + rows.surplus(n - column) > bound)
                        return bound + 1;
                    pause = column + column / 2;
                }
            }
        }
        return n + rows.surplus(0);
    }

    // Lists every end within the bound, or else reports the lowest. Lanes that list a hit do not
    // rejoin the others unasked, so the whole warp votes on each block, with or without `work`.
    __device__ __forceinline__ void open(const tw_search_piece &piece, int bound, bool work) const {
        const tw_search_sink &sink = arguments.sink;
        const bool by_ends = tw_search_lists_ends(&sink);
        const int m = pattern.m;
        const int lead = tw_search_lead(&piece, m, bound);
        const int n = sink.mode == TW_EDIT_PREFIX ? min(piece.length, m + bound) : piece.length;
        if (work && by_ends && piece.column == 0 && m <= bound)
            list_hit(sink, listed, piece.target, 0, m);
        Rows<W, Layers, Swaps, true> rows(table, m, sink.mode);
        int wanted =
            by_ends ? min(bound, tw_search_bound_from(&sink, &pattern, piece.target, piece.column))
                    : min(m, bound + 1) - 1;
        int score = m;
        const uint4 *block = blocks(piece.first_block - lead / TW_SEARCH_BLOCK);
        for (int column = work ? -lead : n; __any_sync(whole_warp, column < n);
             column += TW_SEARCH_BLOCK, block += Layers) {
            if (column >= n)
                continue;
            Codes<Layers> codes(block);
#pragma unroll quads_unrolled
            for (int quad = 0; quad < 4; quad++, codes.next_quad())
#pragma unroll columns_unrolled
                for (int i = 0; i < 4; i++)
                    rows.step(codes, i);
            const int before = score;
            const int lowest = before - __popc(rows.falls());
            score = lowest + __popc(rows.rises());
            if (lowest > wanted || column < 0)
                continue;
            tw_search_walk walk = tw_search_walk_from(__brev(rows.rises()), __brev(rows.falls()),
                                                      before, min(n - column, TW_SEARCH_BLOCK));
            while (tw_search_walk_on(&walk, wanted)) {
                if (by_ends)
                    list_hit(sink, listed, piece.target, piece.column + column + walk.column,
                             walk.score);
                wanted = !by_ends ? walk.score - 1
                         : tw_search_overflows(&sink.hits)
                             ? -1
                             : tw_search_bound_from(&sink, &pattern, piece.target,
                                                    piece.column + column + walk.column);
            }
        }
        if (work && !by_ends)
            report(piece.target, wanted + 1, bound);
    }

    template <bool Open> __device__ __forceinline__ void meet(int group, int bound) const {
        const tw_search_text &text = arguments.text;
        const int own = group * TW_WARP + static_cast<int>(threadIdx.x % TW_WARP);
        const int index = min(own, static_cast<int>(text.piece_count) - 1);
        const auto piece = load_whole(text.pieces + index);
        const bool work =
            own == index && tw_search_meets_target(&arguments.sink, &pattern, piece.target);
        if (Open) {
            open(piece, bound, work);
        } else if (work) {
            const uint32_t letters = text.letters ? __ldg(text.letters + index) : 0;
            const int least = tw_search_least({letters, letters, piece.length, piece.length},
                                              pattern.letters, pattern.m);
            report(piece.target, least > bound ? bound + 1 : whole(piece, bound), bound);
        }
    }

    // Meets the groups from `first` on, `step` apart, that their outlines leave. A lane tries one
    // outline. Pieces are in order of length, so the first group that is too far that way ends it.
    template <bool Open> __device__ __forceinline__ void run(int64_t first, int64_t step) const {
        const tw_search_sink &sink = arguments.sink;
        const tw_search_text &text = arguments.text;
        int bound = tw_search_bound(&sink, &pattern);
        for (bool ended = false; !ended; first += TW_WARP * step) {
            const int64_t group = first + threadIdx.x % TW_WARP * step;
            bool beyond = group < 0 || group * TW_WARP >= text.piece_count;
            int least = beyond ? INT32_MAX : 0;
            if (!Open && text.outlines && !beyond) {
                const auto outline = load_whole(text.outlines + group);
                least = tw_search_least(outline, pattern.letters, pattern.m);
                beyond =
                    (step > 0 ? outline.shortest - pattern.m : pattern.m - outline.longest) > bound;
            }
            ended = __any_sync(whole_warp, beyond);
            for (unsigned left = __ballot_sync(whole_warp, least <= bound); left;) {
                meet<Open>(static_cast<int>(first + (__ffs(static_cast<int>(left)) - 1) * step),
                           bound);
                if (tw_search_is_ranked(&sink))
                    bound = tw_search_bound(&sink, &pattern);
                left &= (left - 1) & __ballot_sync(whole_warp, least <= bound);
            }
        }
    }
};

template <int W, int Layers, bool Swaps, bool Open>
__device__ __forceinline__ void sweep(const tw_search_sweeping &arguments) {
    extern __shared__ uint4 tables[];
    uint32_t *table = reinterpret_cast<uint32_t *>(tables) +
                      threadIdx.x / TW_WARP * arguments.text.code_count * TW_SEARCH_STRIDE(W);
    serve_queue(arguments.queue, arguments.pattern_count * arguments.slices, [&](uint32_t ticket) {
        if (__any_sync(whole_warp, tw_search_overflows(&arguments.sink.hits)))
            return;
        const tw_search_pattern *listed = arguments.patterns + ticket % arguments.pattern_count;
        const Sweep<W, Layers, Swaps> own = {arguments, listed, *listed, table};
        fill_table<W, Layers>(arguments, own.pattern, table);
        // A global pattern goes up from its own length, and then down.
        const int64_t start = own.pattern.nearest / TW_WARP;
        const int64_t slice = ticket / arguments.pattern_count;
        const int64_t slices = arguments.slices;
#pragma unroll 1
        for (int down = 0; down < (Open ? 1 : 2); down++)
            own.template run<Open>(down ? start - 1 - slice : start + slice,
                                   down ? -slices : slices);
    });
}

} // namespace

#define KERNEL(name, W, Layers, Swaps, Open)                                                       \
    extern "C" __global__ void __launch_bounds__(TW_SEARCH_WARPS *TW_WARP, (W) > 32 ? 2            \
                                                                           : (W) * (Swaps) > 8     \
                                                                               ? 3                 \
                                                                               : 4)                \
        name##_##W##_##Layers##_##Swaps(const __grid_constant__ tw_search_sweeping arguments) {    \
        sweep<W, Layers, (Swaps) != 0, Open>(arguments);                                           \
    }
#define KERNELS(W, Layers, Swaps)                                                                  \
    KERNEL(whole, W, Layers, Swaps, false) KERNEL(open, W, Layers, Swaps, true)
TW_SEARCH_SHAPES(KERNELS)
