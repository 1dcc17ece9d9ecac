// The four kinds of key for which the sorts by comparison are compiled.
#pragma once

#include "primitive/gpu/threads.cuh"
#include "sort/gpu/arguments.h"

// Turns keys into items and back. Items that hold a place all differ, which makes the sort stable.
template <class W, class I> struct Kind {
    using Word = W;
    using Item = I;
    static constexpr bool ties = sizeof(Item) > sizeof(Word);
    static constexpr int place_bits = ties ? 4 * sizeof(Item) : 0;
    static constexpr int thread_items = TW_THREAD_ITEMS(sizeof(Item));
    tw_order order;

    explicit __device__ Kind(const tw_sort_job &job) : order(tw_sort_order(&job)) {
        order.floating &= ties;
    }
    __device__ Word rank(Word key) const { return sort_rank_of(order, key); }
    // The key that ranks highest.
    __device__ Word padding() const { return word_of(order, ~Word{0}); }
    __device__ Item item(Word key, uint64_t place) const {
        return Item{rank(key)} << place_bits | (ties ? place : 0);
    }
    // Without ties.
    __device__ Word key(Item item) const { return word_of(order, static_cast<Word>(item)); }
};

using Plain32 = Kind<uint32_t, uint32_t>;
using Plain64 = Kind<uint64_t, uint64_t>;
using Tied32 = Kind<uint32_t, uint64_t>;
using Tied64 = Kind<uint64_t, __uint128_t>;

__device__ inline uint64_t read_value(const tw_sort_job &job, const void *values, int64_t index) {
    if (!values)
        return index;
    return job.value_size == 4 ? static_cast<const uint32_t *>(values)[index]
                               : static_cast<const uint64_t *>(values)[index];
}

__device__ inline void write_word(void *array, int size, int64_t index, uint64_t word) {
    if (size == 4)
        static_cast<uint32_t *>(array)[index] = static_cast<uint32_t>(word);
    else
        static_cast<uint64_t *>(array)[index] = word;
}

// Defines a kernel for each kind, under the names that TW_SORT_KERNEL_NAMES gives the host.
#define TW_SORT_KERNEL(name, suffix, kind, Arguments, ...)                                         \
    extern "C" __global__ void __launch_bounds__(__VA_ARGS__)                                      \
        name##_##suffix(const __grid_constant__ Arguments arguments) {                             \
        name<kind>(arguments);                                                                     \
    }
#define TW_SORT_KERNELS(name, ...)                                                                 \
    TW_SORT_KERNEL(name, plain32, Plain32, __VA_ARGS__)                                            \
    TW_WIDE_SORT_KERNELS(name, __VA_ARGS__)
#define TW_WIDE_SORT_KERNELS(name, ...)                                                            \
    TW_SORT_KERNEL(name, plain64, Plain64, __VA_ARGS__)                                            \
    TW_SORT_KERNEL(name, tied32, Tied32, __VA_ARGS__)                                              \
    TW_SORT_KERNEL(name, tied64, Tied64, __VA_ARGS__)
