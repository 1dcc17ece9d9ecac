// Short segments of 32-bit integers. A group of one to eight lanes has a segment, with 16 to 32 of
// its keys in each lane, so most comparisons stay in registers. Neighbouring segments pass through
// shared memory as one run, and lengths that are far from a power of two waste little.
#pragma once

#include "primitive/gpu/stage.cuh"
#include "sort/gpu/kinds.cuh"
#include "sort/gpu/network.cuh"

// Calls `sort` with the least size of network that gives each of `threads` room for its share.
template <class Sort> __device__ void with_fitting_items(int length, int threads, Sort sort) {
    if (length <= 16 * threads)
        sort(Count<16>{});
    else if (length <= 20 * threads)
        sort(Count<20>{});
    else if (length <= 24 * threads)
        sort(Count<24>{});
    else
        sort(Count<TW_MOST_THREAD_ITEMS>{});
}

// A warp's run of keys in shared memory. A gap after each row may spread its lanes over the banks.
struct Run {
    uint32_t *words;
    unsigned gaps = 0;

    __device__ unsigned place(unsigned i) const { return i + (i / TW_WARP & gaps); }
    __device__ uint32_t &operator[](unsigned i) const { return words[place(i)]; }

    // For lanes that will each step through consecutive keys, from `first` on if they have any.
    __device__ void choose_gaps(unsigned first, bool has_keys) {
        const auto banks = [&](unsigned place) {
            return __popc(warp_or(has_keys ? 1U << place % TW_WARP : 0));
        };
        gaps = banks(first + first / TW_WARP) > banks(first) ? ~0U : 0;
    }
};

// Each lane names its group's segment. They follow each other, from that of lane 0 on.
template <int K>
__device__ void sort_run(const tw_sort_job &job, uint32_t *room, int lanes, int64_t start,
                         int length) {
    const Plain32 kind(job);
    const int64_t base = __shfl_sync(whole_warp, start, 0);
    const int begin = length ? static_cast<int>(start - base) : 0;
    const int count = warp_most(begin + length);
    const int skipped = (anew(own_lane()) & (lanes - 1)) * K;
    const int first = begin + skipped;
    const int own = length - skipped;
    Run run = {room};
    run.choose_gaps(first, own > 0);

    const auto *keys = static_cast<const uint32_t *>(job.keys) + base;
#pragma unroll 4
    for (int i = own_lane(); i < count; i += TW_WARP)
        start_word_copy(&run[i], keys + i);
    await_copies();
    Network<uint32_t, K, Reach::warp> network;
#pragma unroll
    for (int k = 0; k < K; k++)
        network.items[k] = kind.rank(run[first + k]) | (k < own ? 0 : UINT32_MAX);
    network.sort(lanes);
    __syncwarp();
    const int again = anew(first);
#pragma unroll
    for (int k = 0; k < K; k++)
        if (const unsigned place = anew(run.place(again + k)); k < own)
            room[place] = network.items[k];
    __syncwarp();
#pragma unroll 4
    for (int i = own_lane(); i < count; i += TW_WARP)
        static_cast<uint32_t *>(job.sorted)[base + i] = kind.key(run[i]);
    __syncwarp();
}

// Sorts the consecutive segments of the warp's first `segments` lanes, unless they are so uneven
// that the groups would mostly hold padding. Returns whether it did.
__device__ inline bool sort_by_groups(const tw_sort_job &job, uint32_t *room, int segments,
                                      int64_t start, int length) {
    const int longest = warp_most(length);
    if (longest <= 1 << TW_LANE_LEVEL || longest > 1 << TW_SHORT_LEVEL)
        return false;
    const int lanes = tw_group_lanes(longest);
    if (lanes > 1 && 3 * warp_sum(length) < segments * longest)
        return false;
    const int level = tw_log2(lanes);
    for (int first = 0; first < segments; first += TW_WARP >> level) {
        const int owner = first + (own_lane() >> level);
        const int64_t own_start = __shfl_sync(whole_warp, start, owner);
        const int own_length = __shfl_sync(whole_warp, length, owner);
        with_fitting_items(warp_most(own_length), lanes, [&](auto items) {
            sort_run<items.value>(job, room, lanes, own_start, own_length);
        });
    }
    return true;
}
