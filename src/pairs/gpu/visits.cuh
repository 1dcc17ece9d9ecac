// How a warp takes the homes of its tickets through the regions in their reach. Wherever a node has
// children, each lane judges one of them.
#pragma once

#include "pairs/gpu/arguments.h"
#include "primitive/gpu/threads.cuh"

template <class Visit> __device__ __forceinline__ void for_each_bit(unsigned bits, Visit visit) {
#pragma unroll 1
    for (; bits; bits &= bits - 1)
        visit(__ffs(static_cast<int>(bits)) - 1);
}

__device__ inline tw_wide wide_warp_sum(tw_wide own) {
    for (int bit = 1; bit < TW_WARP; bit *= 2) {
        const auto low = __shfl_xor_sync(whole_warp, static_cast<uint64_t>(own), bit);
        const auto high = __shfl_xor_sync(whole_warp, static_cast<uint64_t>(own >> 64), bit);
        own += static_cast<tw_wide>(static_cast<unsigned __int128>(high) << 64 | low);
    }
    return own;
}

// A point of a cell, with its square for the base.
__device__ inline tw_view offset_at(const tw_cell &cell, int point) {
    return {__ldg(&cell.x[point]), __ldg(&cell.y[point]), __ldg(&cell.z[point]),
            __ldg(&cell.square[point])};
}

// A ticket's part of a home's work.
struct share {
    tw_stretch ticket, home;

    __device__ bool owns(int region, int edge) const {
        return tw_owns_unit(ticket, home, region, edge);
    }
};

__device__ inline tw_account account_with(const tw_pass &pass, const tw_home &home, int region) {
    return tw_account_of(&pass.ledger, static_cast<int>(blockIdx.x % pass.ledger.copies),
                         home.patch, pass.others.patch[region]);
}

template <class Method>
__device__ __forceinline__ void visit_zone(const tw_pass &pass, const share &part, int zone,
                                           Method &method) {
    const tw_tree &tree = pass.others;
    const tw_home &home = method.home;
    const int first = tree.child[zone];
    const int region = first + own_lane();
    tw_span span = {pass.span.to, pass.span.to};
    if (own_lane() < tree.children[zone])
        span = tw_straddled(&pass, &home, region, pass.span);
    if (span.to < pass.span.to && part.owns(region, span.to))
        tw_credit_below(account_with(pass, home, region), span.to, pass.span.to,
                        tw_pairs_with(&home, tree.count[region], tree.weight[region]));
    for_each_bit(__ballot_sync(whole_warp, span.from < span.to), [&](int lane) {
        const tw_span straddled = {__shfl_sync(whole_warp, span.from, lane),
                                   __shfl_sync(whole_warp, span.to, lane)};
        method.count_region(part, first + lane, straddled);
    });
}

// A method has `home`, enter(cell), and count_region(share, region, edges), which books the
// region's pairs below each of those edges.
template <class Method>
__device__ __forceinline__ void visit_homes(const tw_pairs_arguments &arguments, Method &method) {
    const tw_pass &pass = arguments.pass;
    const tw_tree &tree = pass.others;
    const uint64_t *line = arguments.line;
    const int homes = pass.homes.starts[TW_BUNCHES];
    serve_queue(arguments.queue, arguments.tickets, [&](uint32_t number) {
        const tw_stretch ticket = tw_ticket_stretch(line[homes], arguments.tickets, number);
        auto cell = static_cast<int>(
            search_as_warp(0, homes, [&](int64_t c) { return line[c + 1] <= ticket.start; }));
        for (; cell < homes && line[cell] < ticket.start + ticket.length; cell++) {
            const share part = {ticket, {line[cell], line[cell + 1] - line[cell]}};
            __syncwarp();
            method.enter(cell);
            __syncwarp();
            for (int first = tree.starts[TW_ZONES]; first < tree.starts[TW_LEVELS];
                 first += TW_WARP) {
                const int zone = first + own_lane();
                const tw_arc reach = tw_reach_of(&pass);
                const bool reached = zone < tree.starts[TW_LEVELS] &&
                                     tw_standing_of(&tree, zone, &method.home, reach).reached;
                for_each_bit(__ballot_sync(whole_warp, reached),
                             [&](int lane) { visit_zone(pass, part, first + lane, method); });
            }
        }
    });
}
