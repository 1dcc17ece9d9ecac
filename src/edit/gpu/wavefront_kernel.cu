// Long pairs: a warp owns a strip of 32 x W words of rows and runs along the chunks where the band
// crosses it, each lane one chunk behind the lane above. Strips follow each other across the whole
// GPU, each some 35 chunks behind the strip above.
//
// A pair has one row of edges, which each strip overwrites. An edge is stored in one piece with the
// stamp of the strip that left it, so a strip waits for its input by reading it. It waits only
// for a strip with a lower ticket, which cuda/queue.h shows to be safe.
//
// With two ends, the top half of the rows runs forward and the bottom half backward, at once. The
// edges that they leave are added up by the kernel in wavefront_ends.cu.
#include "edit/gpu/strip.cuh"

template <int W, int P, bool Swaps>
__device__ __forceinline__ void run_strip(const tw_edit_wavefront_arguments &arguments,
                                          uint32_t ticket) {
    constexpr int height = TW_WARP * 32 * W;
    const tw_edit_job &job = arguments.job;
    const int lane = static_cast<int>(threadIdx.x % TW_WARP);

    // Every first strip comes before any second one, so with many pairs no warp waits.
    const uint32_t halves = arguments.task_count * arguments.ends;
    const int number = static_cast<int>(ticket / halves);
    const tw_edit_task task = arguments.tasks[ticket % halves / arguments.ends];
    const bool bottom_half = ticket % arguments.ends;
    const tw_edit_pair &pair = task.pair;
    const int top_rows = pair.m / static_cast<int>(arguments.ends);
    const int rows = bottom_half ? pair.m - top_rows : top_rows;
    if (number >= tw_edit_strip_count(rows, height) || pair.n == 0)
        return;

    const bool backward = job.backward || bottom_half;
    const String text = {pair.text, pair.n, backward};
    const String pattern = {pair.pattern +
                                static_cast<int64_t>(bottom_half ? top_rows : 0) * job.symbol_size,
                            rows, backward};
    const int top = tw_edit_strip_top(rows, height, number);
    Strip<W, P, Swaps> strip(arguments.lifts, pattern, top + lane * 32 * W, job.mode);

    const tw_edit_band band = tw_edit_band_of(&job, &pair, task.k);
    const tw_edit_range range = tw_edit_chunks(band, top, height, pair.n, TW_EDIT_CHUNK);
    const int above_end =
        number ? tw_edit_chunks(band, top - height, height, pair.n, TW_EDIT_CHUNK).end : 0;
    const Edge open_edge = number ? all_plus : top_row(job.mode);
    volatile unsigned long long *edges =
        arguments.edges + task.first_edge + (bottom_half ? tw_edit_edges_per_end(pair.n) : 0);
    const auto stamp = static_cast<unsigned long long>(tw_edit_stamp(number))
                       << TW_EDIT_STAMP_SHIFT;
    const uint32_t stamp_above = tw_edit_stamp(number - 1);
    const auto stamp_of_lead = [](unsigned long long edge) {
        return __shfl_sync(whole_warp, static_cast<uint32_t>(edge >> TW_EDIT_STAMP_SHIFT), 0);
    };

    // A step asks for the next step's text and edge, computes, and only then looks at what came.
    // The look goes through a shuffle, or the compiler would move it, and the wait, up to the load.
    // `lead` is the chunk of lane 0, which runs on past the end while the others catch up.
    Chunk<P> chunk = {};
    Edge above = 0;
    Edge below = 0;
    for (int lead = range.first - 1; lead < range.end + TW_WARP - 1; lead++) {
        const int own = lead - lane;
        const Fetch<P> next(text, (own + 1) * TW_EDIT_CHUNK);
        const bool follows = lead + 1 < above_end;
        unsigned long long ahead = follows && lane == 0 ? edges[own + 1] : 0;
        if (own >= range.first) {
            below = strip.advance(arguments.lifts, chunk, above, 4);
            if (lane == TW_WARP - 1)
                edges[own] = stamp | (Swaps ? 1ULL * strip.offers() << 32 : 0) | below;
        }
        const Edge handed = __shfl_up_sync(whole_warp, below, 1);
        uint32_t seen = stamp_of_lead(ahead);
        chunk = next.chunk(backward);
        while (follows && seen != stamp_above) {
            ahead = lane == 0 ? edges[own + 1] : 0;
            seen = stamp_of_lead(ahead);
        }
        above = lane ? handed : follows ? static_cast<Edge>(ahead) : open_edge;
        if (Swaps) {
            const uint32_t offers = __shfl_up_sync(whole_warp, strip.offers(), 1);
            strip.offers() = lane ? offers : static_cast<uint32_t>(ahead >> 32) & 0xFFFF;
        }
    }
}

#define DEFINE_KERNEL(name, W, P, swaps)                                                           \
    extern "C" __global__ void __launch_bounds__(TW_EDIT_BLOCK)                                    \
        name(const __grid_constant__ tw_edit_wavefront_arguments arguments) {                      \
        serve_queue(arguments.queue, arguments.tickets,                                            \
                    [&](uint32_t ticket) { run_strip<W, P, swaps>(arguments, ticket); });          \
    }
#define KERNEL(W, P) DEFINE_KERNEL(wavefront_##W##_##P, W, P, false)
#define SWAP_KERNEL(W, P) DEFINE_KERNEL(wavefront_swaps_##W##_##P, W, P, true)
TW_EDIT_SWAP_SHAPES(SWAP_KERNEL)
TW_EDIT_WAVEFRONT_SHAPES(KERNEL)
