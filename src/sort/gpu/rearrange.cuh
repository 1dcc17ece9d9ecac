// Passes keys through the network, from one place in global memory to another or the same.
//
// A layout says which key each place of the network takes (`source`), and where what ends there
// goes (`target`). Where ties show, only ranks and places go through the network, and the keys
// and values are then fetched by place.
#pragma once

#include "sort/gpu/kinds.cuh"
#include "sort/gpu/network.cuh"

struct Spot {
    int64_t index;
    bool real; // or else padding
};

// Consecutive keys that take the network's places from `begin` on.
struct alignas(16) Stretch {
    int64_t shift;
    int end;

    static __device__ Stretch of(int64_t start, int length, int begin) {
        return {start - begin, begin + length};
    }
    __device__ Spot at(int place) const { return {shift + place, place < end}; }
};

// A segment that is sorted where it lies, by a group of whole warps.
struct OneSegment {
    static constexpr Reach reach = Reach::block;
    static constexpr bool any_order = true; // of a warp's items, as they enter
    int threads;
    Stretch segment;

    static __device__ int entering(int place) { return place; }
    template <class Item, int K> __device__ void run(Network<Item, K> &network) const {
        network.idle = own_warp() * TW_WARP * K >= segment.end;
        network.sort(threads);
    }
    __device__ Spot source(int place) const { return segment.at(place); }
    __device__ Spot target(int place) const { return segment.at(place); }
    static __device__ void meet() { __syncthreads(); }
};

// Everything is read before anything is written, so the arrays may be the same.
template <int K, class Layout, class Read, class Write>
__device__ void fetch_by_place(const Layout &layout, const int (&places)[K], Read read,
                               Write write) {
    decltype(read(0)) fetched[K];
#pragma unroll
    for (int row = 0; row < K; row++) {
        const Spot source = layout.source(places[row]);
        fetched[row] = source.real ? read(source.index) : 0;
    }
    layout.meet();
#pragma unroll
    for (int row = 0; row < K; row++)
        if (const Spot target = layout.target(row_place<K>(row)); target.real)
            write(target.index, fetched[row]);
}

template <class Keys, int K = Keys::thread_items, class Layout>
__device__ void rearrange(const tw_sort_job &job, tw_sort_arrays from, tw_sort_arrays to,
                          const Layout &layout) {
    using Word = typename Keys::Word;
    const Keys kind(job);
    const auto *keys = in_global<const Word>(from.keys);
    Network<typename Keys::Item, K, Layout::reach> network;
    Word words[K];
#pragma unroll
    for (int row = 0; row < K; row++) {
        const Spot source = layout.source(layout.entering(row_place<K>(row)));
        words[row] = source.real ? keys[source.index] : kind.padding();
    }
#pragma unroll
    for (int row = 0; row < K; row++)
        network.items[row] = kind.item(words[row], layout.entering(row_place<K>(row)));
    if (!Layout::any_order)
        network.rows_to_runs();
    layout.run(network);
    network.runs_to_rows();

    if constexpr (Keys::ties) {
        int places[K];
#pragma unroll
        for (int row = 0; row < K; row++)
            places[row] = static_cast<int>(network.items[row]);
        if (to.keys)
            fetch_by_place(
                layout, places, [&](int64_t i) { return keys[i]; },
                [&](int64_t i, Word key) { in_global<Word>(to.keys)[i] = key; });
        if (job.value_size)
            fetch_by_place(
                layout, places, [&](int64_t i) { return read_value(job, from.values, i); },
                [&](int64_t i, uint64_t value) {
                    write_word(to.values, job.value_size, i, value);
                });
    } else {
#pragma unroll
        for (int row = 0; row < K; row++)
            if (const Spot target = layout.target(row_place<K>(row)); target.real)
                in_global<Word>(to.keys)[target.index] = kind.key(network.items[row]);
    }
}
