// The sum of a run of items, and the tree in which a warp adds up its lanes' sums.
#pragma once

#include "primitive/gpu/threads.cuh"

template <class Word> struct Integers {
    using Value = Word;
    static constexpr bool any_order = true;
    static __device__ Value nothing() { return 0; }
    static __device__ Value add(Value a, Value b) { return a + b; }
};

// With segments, `value` covers only the last one in the run, and `head` says whether it starts
// there.
template <class Arithmetic, bool Segmented> struct Sum {
    using Value = typename Arithmetic::Value;
    static constexpr bool any_order = Arithmetic::any_order && !Segmented;
    Value value;
    bool head;

    static __device__ Sum nothing() { return {Arithmetic::nothing(), false}; }
    __device__ bool has_head() const { return Segmented && head; }
    __device__ Sum operator+(Sum next) const {
        return {next.has_head() ? next.value : Arithmetic::add(value, next.value),
                has_head() || next.has_head()};
    }
    __device__ Sum of_lane(int lane) const {
        return {__shfl_sync(whole_warp, value, lane),
                Segmented && __shfl_sync(whole_warp, static_cast<int>(head), lane)};
    }
};

// The sums of everything before a run, and of that with the run itself.
template <class S> struct Around { S before, through; };

// Adds aligned runs of 2^Levels lanes pairwise, which is the order that float sums must keep.
template <class S, int Levels> struct LaneTree {
    S siblings[Levels];
    S total;

    explicit __device__ LaneTree(S own) : total(own) {
#pragma unroll
        for (int level = 0; level < Levels; level++) {
            siblings[level] = total.of_lane(own_lane() ^ 1 << level);
            total = own_lane() >> level & 1 ? siblings[level] + total : total + siblings[level];
        }
    }

    // From the sums around the whole run, those around one lane of it.
    __device__ Around<S> around(Around<S> run, int lane) const {
        S before = run.before;
#pragma unroll
        for (int level = Levels - 1; level >= 0; level--)
            if (own_lane() >> level & 1)
                before = before + siblings[level];
        const S next = before.of_lane((lane + 1) % TW_WARP);
        return {before.of_lane(lane), lane + 1 == 1 << Levels ? run.through : next};
    }
};
