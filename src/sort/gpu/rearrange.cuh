// Passes keys through the network, from one place in global memory to another or the same.
//
// A layout says which key each place of the network takes (`source`), and where what ends there
// goes
// (`target`). Both are negative for padding. Where ties show, only ranks and places go through the
// network, and the keys and values are then fetched by place.
#pragma once

#include "sort/gpu/kinds.cuh"
#include "sort/gpu/network.cuh"

// Segments that are sorted where they lie, each by a group of threads.
struct Sorting {
    int level; // a group has room for 2^level keys

    __device__ int entering(int place) const { return place; }
    __device__ int64_t in_segment(int64_t start, int length, int place) const {
        const int offset = place & ((1 << level) - 1);
        return offset < length ? start + offset : -1;
    }
    template <class Item, int K> __device__ void run(Network<Item, K> &network) const {
        network.sort((1 << level) / K);
    }
};

// The group of each warp is known.
struct OneSegment : Sorting {
    int64_t start;
    int length;

    __device__ int64_t source(int place) const { return in_segment(start, length, place); }
    __device__ int64_t target(int place) const { return source(place); }
    static __device__ void meet() { __syncthreads(); }
};

// Everything is read before anything is written, so the arrays may be the same.
template <int K, class Layout, class Read, class Write>
__device__ void fetch_by_place(const Layout &layout, const int (&places)[K], Read read,
                               Write write) {
    decltype(read(0)) fetched[K];
#pragma unroll
    for (int row = 0; row < K; row++) {
        const int64_t source = layout.source(places[row]);
        fetched[row] = source < 0 ? 0 : read(source);
    }
    layout.meet();
#pragma unroll
    for (int row = 0; row < K; row++)
        if (const int64_t target = layout.target(row_place<K>(row)); target >= 0)
            write(target, fetched[row]);
}

template <class Keys, int K = Keys::thread_items, class Layout>
__device__ void rearrange(const tw_sort_job &job, tw_sort_arrays from, tw_sort_arrays to,
                          const Layout &layout) {
    using Word = typename Keys::Word;
    const Keys kind(job);
    const auto *keys = static_cast<const Word *>(from.keys);
    auto *sorted = static_cast<Word *>(to.keys);
    Network<typename Keys::Item, K> network;
    Word words[K];
#pragma unroll
    for (int row = 0; row < K; row++) {
        const int64_t source = layout.source(layout.entering(row_place<K>(row)));
        words[row] = source < 0 ? kind.padding() : keys[source];
    }
#pragma unroll
    for (int row = 0; row < K; row++)
        network.items[row] = kind.item(words[row], layout.entering(row_place<K>(row)));
    network.rows_to_runs();
    layout.run(network);
    network.runs_to_rows();

    if constexpr (Keys::ties) {
        int places[K];
#pragma unroll
        for (int row = 0; row < K; row++)
            places[row] = static_cast<int>(network.items[row]);
        if (sorted)
            fetch_by_place(
                layout, places, [&](int64_t i) { return keys[i]; },
                [&](int64_t i, Word key) { sorted[i] = key; });
        if (job.value_size)
            fetch_by_place(
                layout, places, [&](int64_t i) { return read_value(job, from.values, i); },
                [&](int64_t i, uint64_t value) {
                    write_word(to.values, job.value_size, i, value);
                });
    } else {
#pragma unroll
        for (int row = 0; row < K; row++)
            if (const int64_t target = layout.target(row_place<K>(row)); target >= 0)
                sorted[target] = kind.key(network.items[row]);
    }
}
