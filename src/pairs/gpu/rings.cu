// Counting by rings. A warp has a home, in shared memory, and takes it around one edge through one
// region at a time. The points of the ring wait on a stack until there are two for each lane, so
// that no lane idles in the tests. A lane shifts the signs of its 32 results into a mask of the
// home: its bits are the count, and its nibbles look up sums of weights.
//
// A lane's 32-bit count is emptied into the ledger after each region, long before it could wrap.
#include "pairs/gpu/visits.cuh"
#include "pairs/rings.h"

namespace {

constexpr int batch = 2 * TW_WARP;

struct alignas(8) note {
    int place;
    float doubt;
};

template <bool Weighted> struct warp_memory {
    tw_view views[TW_FAN];
    tw_crossing crossings[TW_FAN];
    tw_view points[batch + TW_WARP];
    note notes[batch + TW_WARP];
    // Of each four points of the home. A row lies in 32 different banks.
    int64_t subset_weights[Weighted ? TW_FAN / 4 : 1][16];
    tw_home home;
};

// One edge through one region.
template <bool Weighted> struct walk {
    const tw_pass &pass;
    warp_memory<Weighted> &memory;
    const tw_ring ring;
    int waiting = 0;
    // Of this lane: the points that are below the edge from the whole home, and other pairs.
    int inside = 0, pairs = 0;
    int64_t inside_weight = 0;
    tw_wide weight = 0;

    __device__ void take(int place, unsigned below) {
        below &= tw_partners(&memory.home, place);
        pairs += __popc(below);
        if constexpr (Weighted) {
            int64_t sum = 0;
#pragma unroll
            for (int nibble = 0; nibble < TW_FAN / 4; nibble++)
                sum += memory.subset_weights[nibble][below >> 4 * nibble & 15];
            weight += static_cast<tw_wide>(sum) * tw_weight_at(&pass.others, place);
        }
    }

    // Tests K points for each lane from the top of the stack, or as many as there are.
    template <int K> __device__ void test() {
        __syncwarp();
        tw_view points[K];
        unsigned below[K] = {};
        unsigned lowest[K]; // as unsigned words, the sums in doubt are the lowest
        for (int k = 0; k < K; k++) {
            points[k] = memory.points[max(waiting - 1 - k * TW_WARP - own_lane(), 0)];
            lowest[k] = ~0U;
        }
#pragma unroll
        for (int i = TW_FAN - 1; i > 0; i -= 2) {
            const tw_view views[] = {memory.views[i], memory.views[i - 1]};
            for (int k = 0; k < K; k++) {
                const unsigned first = __float_as_uint(tw_pair_terms(views[0], points[k]));
                const unsigned second = __float_as_uint(tw_pair_terms(views[1], points[k]));
                below[k] = __funnelshift_l(second, __funnelshift_l(first, below[k], 1), 1);
                lowest[k] = __vimin3_u32(lowest[k], first, second);
            }
        }
        for (int k = 0; k < K; k++) {
            const int slot = waiting - 1 - k * TW_WARP - own_lane();
            if (slot < 0)
                continue;
            const note noted = memory.notes[slot];
            if (lowest[k] < __float_as_uint(noted.doubt))
                below[k] = tw_exactly_below(&pass, memory.home.first, memory.home.count,
                                            noted.place, ring.edge);
            take(noted.place, below[k]);
        }
        waiting = max(waiting - K * TW_WARP, 0);
        __syncwarp();
    }

    __device__ void cross(const tw_view offset, const tw_crossing crossing) {
        const int lane = own_lane();
        const tw_view point = tw_point_view(crossing.view, offset);
        const bool real = lane < crossing.count;
        const bool is_inside = real && point.base < crossing.inner;
        const bool in_ring = real && !is_inside && point.base < ring.outer + crossing.doubt;
        inside += is_inside;
        if (Weighted && is_inside)
            inside_weight += tw_weight_at(&pass.others, crossing.first + lane);
        const unsigned ballot = __ballot_sync(whole_warp, in_ring);
        if (in_ring) {
            const int slot = waiting + lanes_before(ballot);
            memory.points[slot] = point;
            memory.notes[slot] = {crossing.first + lane, crossing.doubt};
        }
        waiting += __popc(ballot);
        if (waiting >= batch)
            test<2>();
    }

    // Takes the lane's child of a node if it is inside the edge. Returns whether it may be crossed.
    __device__ bool sift(int node, int child) {
        const tw_tree &tree = pass.others;
        if (own_lane() >= tree.children[node])
            return false;
        const tw_standing standing = tw_standing_of(&tree, child, &memory.home, ring.arc);
        if (standing.inside) {
            inside += tree.count[child];
            inside_weight += Weighted ? tree.weight[child] : 0;
        }
        return standing.reached && !standing.inside;
    }

    __device__ void take(tw_tally tally) {
        pairs += static_cast<int>(tally.pairs);
        weight += tally.weight;
    }

    __device__ void with_narrow_bunch(int bunch) {
        if (own_lane() >= memory.home.count)
            return;
        const tw_home point = tw_lone_point(&pass.homes, memory.home.first + own_lane(), Weighted);
        take(tw_point_with_bunch(&point, &pass.others, bunch, &ring));
    }

    __device__ void with_wide_cell(int cell) {
        if (own_lane() >= pass.others.count[cell])
            return;
        const tw_home point =
            tw_lone_point(&pass.others, pass.others.first[cell] + own_lane(), Weighted);
        take(tw_point_with_cell(&point, &pass.homes, memory.home.cell, &ring));
    }

    __device__ void through_bunch(int bunch) {
        const tw_tree &tree = pass.others;
        const int first = tree.child[bunch];
        const bool straddled = sift(bunch, first + own_lane());
        const bool wide =
            straddled && tw_is_wide_cell(&tree, first + own_lane(), &memory.home, &ring);
        const bool crossed = straddled && !wide;
        for_each_bit(__ballot_sync(whole_warp, wide),
                     [&](int cell) { with_wide_cell(first + cell); });
        __syncwarp();
        if (crossed)
            memory.crossings[own_lane()] =
                tw_crossing_of(&tree, first + own_lane(), &memory.home, &ring);
        __syncwarp();
        for_each_bit(__ballot_sync(whole_warp, crossed), [&](int cell) {
            cross(offset_at(tree.cells[first + cell], own_lane()), memory.crossings[cell]);
        });
    }

    __device__ tw_tally through_region(int region) {
        const int first = pass.others.child[region];
        const bool straddled = sift(region, first + own_lane());
        const bool narrow =
            straddled && tw_is_narrow_bunch(&pass.others, first + own_lane(), &memory.home);
        for_each_bit(__ballot_sync(whole_warp, narrow),
                     [&](int bunch) { with_narrow_bunch(first + bunch); });
        for_each_bit(__ballot_sync(whole_warp, straddled && !narrow),
                     [&](int bunch) { through_bunch(first + bunch); });
#pragma unroll 1
        while (waiting)
            test<1>();
        const tw_home &home = memory.home;
        return {warp_sum(pairs + inside * home.count),
                Weighted ? wide_warp_sum(weight + static_cast<tw_wide>(inside_weight) * home.weight)
                         : 0};
    }
};

template <bool Weighted> struct rings {
    const tw_pass &pass;
    warp_memory<Weighted> &memory;
    const tw_home &home;

    __device__ void enter(int cell) {
        const int lane = own_lane();
        if (lane == 0)
            memory.home = tw_home_of(&pass, cell);
        memory.views[lane] = tw_home_view(&pass.homes.cells[cell], lane, 1);
        if constexpr (Weighted) {
            const int64_t own = tw_weight_at(&pass.homes, pass.homes.first[cell] + lane);
            for (int nibble = lane / 16; nibble < TW_FAN / 4; nibble += 2) {
                int64_t sum = 0;
                for (int bit = 0; bit < 4; bit++)
                    sum += __shfl_sync(whole_warp, own, 4 * nibble + bit) * (lane >> bit & 1);
                memory.subset_weights[nibble][lane % 16] = sum;
            }
        }
    }

    __device__ void count_region(const share &part, int region, tw_span straddled) {
#pragma unroll 1
        for (int edge = straddled.to - 1; edge >= straddled.from; edge--) {
            if (!part.owns(region, edge))
                continue;
            tw_ring ring = tw_ring_of(&home, pass.edges[edge]);
            ring.outer = __uint_as_float(anew(__float_as_uint(ring.outer)));
            walk<Weighted> around = {pass, memory, ring};
            const tw_tally below = around.through_region(region);
            if (!below.pairs) // nor can any be below a lower edge
                return;
            if (own_lane() < 2)
                tw_credit(account_with(pass, home, region), edge + own_lane(),
                          own_lane() ? tw_negated(below) : below);
        }
    }
};

template <bool Weighted> __device__ void count(const tw_pairs_arguments &arguments) {
    __shared__ warp_memory<Weighted> memory[TW_PAIRS_WARPS];
    rings<Weighted> method = {arguments.pass, memory[own_warp()], memory[own_warp()].home};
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
