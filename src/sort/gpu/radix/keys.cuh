// The kinds of key for which the radix sort is compiled. Within a tile a key is `held`: as its rank
// where that can be undone, which then is worked out only once.
#pragma once

#include "primitive/gpu/threads.cuh"
#include "sort/gpu/radix/arguments.h"

template <class Word> __device__ unsigned digit_of(Word rank, int digit) {
    const auto half =
        static_cast<uint32_t>(sizeof rank == 8 && digit >= 4 ? uint64_t{rank} >> 32 : rank);
    return __byte_perm(half, 0, 0x4440 + (digit & 3));
}

template <class W> struct IntegerKeys {
    using Word = W;
    using Hoped = IntegerKeys;
    static constexpr Word highest = ~Word{0};
    Word flip;

    explicit __device__ IntegerKeys(const tw_sort_job &job)
        : flip(static_cast<Word>(tw_sort_order(&job).flip)) {}
    static __device__ bool refuses(Word) { return false; }
    __device__ Word hold(Word key) const { return key ^ flip; }
    static __device__ Word rank(Word held) { return held; }
    __device__ Word release(Word held) const { return held ^ flip; }
};

// In a tile without -0 and NaN, equal keys have equal bits. So it can be treated like integers.
template <class Word> struct OrdinaryFloatKeys : IntegerKeys<Word> {
    using IntegerKeys<Word>::IntegerKeys;
    static constexpr Word sign = ~(~Word{0} >> 1);

    static __device__ Word unfold(Word word) {
        return sizeof word == 4 ? tw_unfold32(word) : tw_unfold64(word);
    }
    static __device__ bool refuses(Word key) {
        return key == sign || (key & ~sign) > (sizeof key == 4 ? TW_INFINITY32 : TW_INFINITY64);
    }
    __device__ Word hold(Word key) const { return unfold(key) ^ this->flip; }
    __device__ Word release(Word held) const { return unfold(held ^ this->flip); }
};

template <class W> struct FloatKeys {
    using Word = W;
    using Hoped = OrdinaryFloatKeys<Word>; // what a tile is first tried as
    static constexpr Word highest = sizeof(Word) == 4 ? TW_NAN32 : TW_NAN64;
    tw_order order;

    explicit __device__ FloatKeys(const tw_sort_job &job) : order{tw_sort_order(&job).flip, true} {}
    static __device__ bool refuses(Word) { return false; }
    static __device__ Word hold(Word key) { return key; }
    __device__ Word rank(Word held) const { return sort_rank_of(order, held); }
    static __device__ Word release(Word held) { return held; }
};
