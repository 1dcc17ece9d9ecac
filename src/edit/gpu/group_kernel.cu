// Short and medium pairs: a group of 1 to 32 neighbouring lanes owns a pair, and each lane W words
// of its rows. A lane runs one chunk behind the lane above, whose last row it gets by a shuffle,
// and the group's last lane reads the result off its own. Every cell is computed, so there is no
// band to get wrong. A warp draws as many pairs at a time as it has groups.
#include "edit/gpu/strip.cuh"
#include "edit/last_row.h"

template <int W, int P, bool Swaps>
__device__ __forceinline__ void run_groups(const tw_edit_group_arguments &arguments) {
    const tw_edit_job &job = arguments.job;
    const int lanes = arguments.lanes;
    const int groups = TW_WARP / lanes;
    const int group = static_cast<int>(threadIdx.x % TW_WARP) / lanes;
    const int member = static_cast<int>(threadIdx.x % TW_WARP) % lanes;

    serve_queue(arguments.queue, arguments.tickets, [&](uint32_t ticket) {
        const int64_t slot = arguments.first_slot + static_cast<int64_t>(ticket) * groups + group;
        const bool active = group < groups && slot < arguments.end_slot;
        const int64_t index = active && arguments.order ? arguments.order[slot] : slot;
        const tw_edit_pair pair = active ? tw_edit_pair_at(&job, index) : tw_edit_pair{};
        const String text = {pair.text, pair.n, job.backward};
        Strip<W, P, Swaps> strip(arguments.lifts, {pair.pattern, pair.m, job.backward},
                                 pair.m - (lanes - member) * 32 * W, job.mode);
        tw_edit_last_row row = tw_edit_row_from(0, pair.m);

        // A step asks for the next step's text, computes, and only then looks at what came.
        Chunk<P> chunk = {};
        Edge above = 0;
        Edge below = 0;
        for (int column = -(member + 1) * TW_EDIT_CHUNK; __any_sync(whole_warp, column < pair.n);
             column += TW_EDIT_CHUNK) {
            const Fetch<P> next(text, column + TW_EDIT_CHUNK);
            if (column >= 0 && column < pair.n) {
                const int width = min(TW_EDIT_CHUNK, pair.n - column);
                below = strip.advance(arguments.lifts, chunk, above, TW_CEIL_DIV(width, 4));
                if (member == lanes - 1)
                    tw_edit_read_row(&job, index, &row, plus_bits(below), minus_bits(below), width);
            }
            const Edge handed = __shfl_up_sync(whole_warp, below, 1);
            above = member ? handed : top_row(job.mode);
            if (Swaps) {
                const uint32_t offers = __shfl_up_sync(whole_warp, strip.offers(), 1);
                strip.offers() = member ? offers : 0;
            }
            chunk = next.chunk(job.backward);
        }
        if (active && member == lanes - 1)
            tw_edit_store(&job, index, &pair, tw_edit_row_distance(&row, job.mode, pair.n),
                          row.best_column);
    });
}

#define DEFINE_KERNEL(name, W, P, swaps)                                                           \
    extern "C" __global__ void __launch_bounds__(TW_EDIT_BLOCK)                                    \
        name(const __grid_constant__ tw_edit_group_arguments arguments) {                          \
        run_groups<W, P, swaps>(arguments);                                                        \
    }
#define KERNEL(W, P) DEFINE_KERNEL(group_##W##_##P, W, P, false)
#define SWAP_KERNEL(W, P) DEFINE_KERNEL(group_swaps_##W##_##P, W, P, true)
TW_EDIT_SWAP_SHAPES(SWAP_KERNEL)
TW_EDIT_GROUP_SHAPES(KERNEL)
