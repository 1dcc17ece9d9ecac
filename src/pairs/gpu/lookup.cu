// Counting by lookup. A block keeps the window's table in shared memory, and each warp has a home
// and bins of its own there. Reads of shared memory bound the kernel, so a lane takes two points of
// a cell through half of the home, not one through all of it. Pairs in doubt go to float64 after.
//
// The bins have 32 bits, and are recycled: after each region, which has at most 2^20 pairs with a
// home, they are emptied into the ledger.
#include "pairs/gpu/visits.cuh"

namespace {

constexpr int half = TW_FAN / 2;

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

    // A lane's pairs with a cell. Pair p is of its own point p / 2 and the cell's point p % 2.
    struct lane_pairs {
        int first_own, places[2];
        tw_view points[2];
        int64_t weights[2];
    };

    // Takes the pairs that have a bit in `wanted`, and returns those in doubt.
    __device__ unsigned look_up(const lane_pairs &pairs, const tw_tile &tile, unsigned wanted) {
        // Several pairs share a branch, and their loads need not wait for each other's additions.
        constexpr int together = Weighted ? 2 : 8;
        constexpr int unrolled = Weighted ? 1 : TW_FAN / together;
        const int spare_bin = bin_count - 1; // above every edge, and so never booked
        unsigned doubtful = 0;
#pragma unroll unrolled
        for (int first = 0; first < TW_FAN; first += together) {
            int sums[together];
            int nearest = TW_PAST_EDGE;
            for (int k = 0; k < together; k++) {
                const tw_view own = memory.views[pairs.first_own + first / 2 + k / 2];
                const auto terms = static_cast<int>(tw_pair_terms(own, pairs.points[k % 2]));
                const int key = __viaddmin_s32_relu(terms, tile.base, tw_last_key(&window));
                sums[k] = key + table[key >> TW_ENTRY_BITS];
                nearest = min(nearest, sums[k] & TW_PAST_EDGE);
            }
            if (__builtin_expect(nearest < tile.doubt || ~wanted & tw_low_bits(together) << first,
                                 0)) {
                for (int k = 0; k < together; k++) {
                    const unsigned bit = 1U << (first + k);
                    doubtful |= (sums[k] & TW_PAST_EDGE) < tile.doubt ? bit : 0;
                    if ((doubtful | ~wanted) & bit)
                        sums[k] = spare_bin << TW_SLOT_SHIFT;
                }
            }
            for (int k = 0; k < together; k++)
                add(sums[k] >> TW_SLOT_SHIFT, 1,
                    product(pairs.first_own + first / 2 + k / 2, pairs.weights[k % 2]));
        }
        return doubtful & wanted;
    }

    __device__ void count_cell(int cell, const tw_tile &tile, tw_span straddled) {
        const tw_tree &tree = pass.others;
        const tw_cell &points = tree.cells[cell];
        const int first = tree.first[cell];
        const int count = tree.count[cell];
        lane_pairs pairs = {own_lane() / half * half};
        for (int k = 0; k < 2; k++) {
            const int point = own_lane() % half + k * half;
            pairs.points[k] =
                tw_scaled(tw_point_view(tile.view, offset_at(points, point)), &window);
            pairs.places[k] = first + point;
            pairs.weights[k] = Weighted ? tw_weight_at(&tree, first + point) : 0;
        }
        unsigned wanted = ~0U;
        if (count < TW_FAN || home.count < TW_FAN || first == home.own) {
            wanted = 0;
            for (int k = 0; k < 2; k++) {
                const int partners = __popc(tw_partners(&home, pairs.places[k])) - pairs.first_own;
                if (pairs.places[k] < first + count)
                    wanted |= tw_low_bits(2 * partners) & 0x55555555U << k;
            }
        }
        for_each_bit(
            tile.doubt <= TW_MOST_DOUBT ? look_up(pairs, tile, wanted) : wanted, [&](int p) {
                const int own = pairs.first_own + p / 2;
                const int place = pairs.places[0] + p % 2 * half;
                add(tw_exact_slot(&pass, straddled, home.first + own, place) - pass.span.from, 1,
                    product(own, Weighted ? tw_weight_at(&tree, place) : 0));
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

extern "C" __global__ void __launch_bounds__(TW_PAIRS_THREADS, TW_PAIRS_BLOCKS)
    plain(const __grid_constant__ tw_pairs_arguments arguments) {
    count<false>(arguments);
}

extern "C" __global__ void __launch_bounds__(TW_PAIRS_THREADS, TW_PAIRS_BLOCKS)
    weighted(const __grid_constant__ tw_pairs_arguments arguments) {
    count<true>(arguments);
}
