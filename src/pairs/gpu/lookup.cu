// Counting by lookup. A block keeps the window's table in shared memory, and each warp has a home
// and bins of its own there. A lane takes one point of a cell through the 32 of the home, and
// leaves the pairs in doubt to float64 afterwards.
//
// The bins have 32 bits, and are recycled: after each region, which has at most 2^20 pairs with a
// home, they are emptied into the ledger.
#include "pairs/gpu/visits.cuh"

namespace {

template <bool Weighted> struct lookup {
    const tw_pass &pass;
    const tw_window &window;
    const int32_t *table;
    tw_lookup_home &memory;
    unsigned *bins; // word w of bin b is at w * bin_count + b
    const int bin_count;
    const tw_home &home;

    __device__ void enter(int cell) {
        if (own_lane() == 0)
            memory.home = tw_home_of(&pass, cell);
        memory.views[own_lane()] = tw_home_view(&pass.homes.cells[cell], own_lane(), window.scale);
        if (Weighted)
            memory.weights[own_lane()] =
                tw_weight_at(&pass.homes, pass.homes.first[cell] + own_lane());
    }

    __device__ void add(int bin, unsigned pairs, tw_wide weight) {
        atomicAdd(&bins[bin], pairs);
        auto rest = static_cast<unsigned __int128>(weight);
        for (int word = 1; Weighted && word < TW_WEIGHTED_BIN_WORDS; word++) {
            const auto part = static_cast<unsigned>(rest);
            const unsigned before = atomicAdd(&bins[word * bin_count + bin], part);
            rest = (rest >> 32) + (before > ~part);
        }
    }

    __device__ tw_tally empty(int bin) {
        unsigned __int128 weight = 0;
        for (int word = TW_WEIGHTED_BIN_WORDS - 1; Weighted && word > 0; word--) {
            weight = weight << 32 | bins[word * bin_count + bin];
            bins[word * bin_count + bin] = 0;
        }
        const tw_tally tally = {bins[bin], static_cast<tw_wide>(weight)};
        bins[bin] = 0;
        return tally;
    }

    __device__ tw_wide product(int own_point, int64_t weight) const {
        return Weighted ? static_cast<tw_wide>(memory.weights[own_point]) * weight : 0;
    }

    __device__ int sum_for(int own_point, const tw_view point, const tw_tile &tile) const {
        const auto terms = static_cast<int>(tw_pair_terms(memory.views[own_point], point));
        const int key = __viaddmin_s32_relu(terms, tile.base, tw_last_key(&window));
        return key + table[key >> TW_ENTRY_BITS];
    }

    // Returns a bit for each point of the home whose pair is in doubt.
    __device__ unsigned look_up(const tw_view point, int64_t weight, const tw_tile &tile,
                                int count) {
        // Several pairs share a branch, and their loads need not wait for each other's additions.
        constexpr int together = 8;
        int i = 0;
#pragma unroll
        for (; !Weighted && i < TW_FAN; i += together) {
            int sums[together];
            int nearest = TW_PAST_EDGE;
            for (int k = 0; k < together; k++) {
                sums[k] = sum_for(i + k, point, tile);
                nearest = min(nearest, sums[k] & TW_PAST_EDGE);
            }
            if (nearest < tile.doubt || i + together > count)
                break;
            for (const int sum : sums)
                add(sum >> TW_SLOT_SHIFT, 1, 0);
        }
        unsigned doubtful = 0;
#pragma unroll 1
        for (; i < count; i++) {
            const int sum = sum_for(i, point, tile);
            if ((sum & TW_PAST_EDGE) < tile.doubt)
                doubtful |= 1U << i;
            else
                add(sum >> TW_SLOT_SHIFT, 1, product(i, weight));
        }
        return doubtful;
    }

    __device__ void count_cell(int cell, const tw_tile &tile, tw_span straddled) {
        const tw_tree &tree = pass.others;
        const tw_cell &points = tree.cells[cell];
        const int lane = own_lane();
        const tw_view point =
            tw_scaled(tw_point_view(tile.view, __ldg(&points.x[lane]), __ldg(&points.y[lane]),
                                    __ldg(&points.z[lane]), __ldg(&points.square[lane])),
                      &window);
        const int place = tree.first[cell] + lane;
        if (lane >= tree.count[cell])
            return;
        const int64_t weight = Weighted ? tw_weight_at(&tree, place) : 0;
        const unsigned partners = tw_partners(&home, place);
        const unsigned doubtful =
            tile.doubt <= TW_MOST_DOUBT ? look_up(point, weight, tile, __popc(partners)) : partners;
        for_each_bit(doubtful, [&](int i) {
            const double chord2 =
                tw_chord2(tw_point_at(&pass.homes, home.first + i), tw_point_at(&tree, place));
            add(tw_slot_of(pass.edges, straddled, chord2) - pass.span.from, 1, product(i, weight));
        });
    }

    // Counts the lane's child of a node if it lies in one bin. Returns whether it does not.
    __device__ bool settle(int node, int child, tw_span span) {
        const tw_tree &tree = pass.others;
        if (own_lane() >= tree.children[node] || tw_is_before(&tree, child, &home))
            return false;
        span = tw_straddled(&pass, &home, child, span);
        if (span.from == span.to) {
            const tw_tally all = tw_pairs_with(&home, tree.count[child], tree.weight[child]);
            add(span.to - pass.span.from, static_cast<unsigned>(all.pairs), all.weight);
        }
        return span.from < span.to;
    }

    __device__ void count_bunch(int bunch, tw_span straddled) {
        const int first = pass.others.child[bunch];
        const bool crossed = settle(bunch, first + own_lane(), straddled);
        const tw_tile own =
            crossed ? tw_tile_of(&pass.others, first + own_lane(), &home, &window) : tw_tile{};
        for_each_bit(__ballot_sync(whole_warp, crossed), [&](int lane) {
            auto of_lane = [&](auto value) { return __shfl_sync(whole_warp, value, lane); };
            const tw_tile tile = {
                {of_lane(own.view.x), of_lane(own.view.y), of_lane(own.view.z), 0},
                of_lane(own.base),
                of_lane(own.doubt)};
            count_cell(first + lane, tile, straddled);
        });
    }

    // Pairs above the last straddled edge are left to be multiplied out with the whole region.
    __device__ void recycle(int region, tw_span straddled) {
        const tw_account account = account_with(pass, home, region);
        tw_tally below = {};
        __syncwarp();
        for (int slot = straddled.from + own_lane(); slot <= straddled.to; slot += TW_WARP) {
            const tw_tally tally = empty(slot - pass.span.from);
            if (slot < straddled.to) {
                tw_credit(account, slot, tally);
                below = tw_plus(below, tally);
            }
        }
        __syncwarp();
        below = {warp_sum(static_cast<int>(below.pairs)),
                 Weighted ? wide_warp_sum(below.weight) : 0};
        if (own_lane() == 0)
            tw_credit(account, straddled.to, tw_negated(below));
    }

    __device__ void count_region(const share &part, int region, tw_span straddled) {
        if (!part.owns(region, 0))
            return;
        const int first = pass.others.child[region];
        for_each_bit(__ballot_sync(whole_warp, settle(region, first + own_lane(), straddled)),
                     [&](int lane) { count_bunch(first + lane, straddled); });
        recycle(region, straddled);
    }
};

template <bool Weighted> __device__ void count(const tw_pairs_arguments &arguments) {
    const tw_window &window = arguments.window;
    const int bin_words = tw_bin_words(&window, Weighted);
    auto *table = launch_shared<int32_t>();
    auto *homes = reinterpret_cast<tw_lookup_home *>(table + TW_ENTRIES);
    auto *bins = reinterpret_cast<unsigned *>(homes + TW_PAIRS_WARPS);
    for (int i = own_thread(); i < window.entries; i += TW_PAIRS_THREADS)
        table[i] = window.table[i];
    for (int i = own_thread(); i < TW_PAIRS_WARPS * bin_words; i += TW_PAIRS_THREADS)
        bins[i] = 0;
    __syncthreads();
    lookup<Weighted> method = {arguments.pass,
                               window,
                               table,
                               homes[own_warp()],
                               bins + own_warp() * bin_words,
                               tw_bin_words(&window, false),
                               homes[own_warp()].home};
    visit_homes(arguments, method);
}

} // namespace

#ifndef B2
#define B2 3
#endif
extern "C" __global__ void __launch_bounds__(TW_PAIRS_THREADS, B2)
    plain(const __grid_constant__ tw_pairs_arguments arguments) {
    count<false>(arguments);
}

extern "C" __global__ void __launch_bounds__(TW_PAIRS_THREADS, B2)
    weighted(const __grid_constant__ tw_pairs_arguments arguments) {
    count<true>(arguments);
}
