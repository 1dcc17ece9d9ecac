// The three kinds of arithmetic. Each turns words into values, adds those, and turns them back.
#pragma once

#include <string.h>

#include "primitive/gpu/sum.cuh"
#include "scan/gpu/arguments.h"

template <class W> struct Wrapping : Integers<W> {
    using Word = W;
    static __device__ W value(tw_order, Word word) { return word; }
    static __device__ Word word(tw_order, W value) { return value; }
};

template <class W> struct Ranks {
    using Word = W;
    using Value = W;
    static constexpr bool any_order = true;
    static __device__ Value nothing() { return 0; }
    static __device__ Value add(Value a, Value b) { return TW_MAX(a, b); }
    static __device__ Value value(tw_order order, Word word) { return rank_of(order, word); }
    static __device__ Word word(tw_order order, Value value) { return word_of(order, value); }
};

template <class W, class Float> struct Floats {
    using Word = W;
    using Value = double;
    static constexpr bool any_order = false;
    static __device__ Value nothing() { return -0.0; }
    static __device__ Value add(Value a, Value b) { return a + b; }
    static __device__ Value value(tw_order, Word word) {
        Float number;
        memcpy(&number, &word, sizeof word);
        return number;
    }
    static __device__ Word word(tw_order, Value value) {
        const auto number = static_cast<Float>(value);
        Word word;
        memcpy(&word, &number, sizeof word);
        return __builtin_isnan(number) ? (sizeof word == 4 ? TW_NAN32 : TW_NAN64) : word;
    }
};

using Floats32 = Floats<uint32_t, float>;
using Floats64 = Floats<uint64_t, double>;

// Calls `work` with an instance of the job's arithmetic.
template <class Work> __device__ void with_arithmetic(const tw_scan_job &job, Work work) {
    const bool wide = tw_type_size(job.type) == 8;
    switch (tw_scan_kind_of(&job)) {
    case TW_SCAN_ADD:
        return wide ? work(Wrapping<uint64_t>{}) : work(Wrapping<uint32_t>{});
    case TW_SCAN_HIGHEST_RANK:
        return wide ? work(Ranks<uint64_t>{}) : work(Ranks<uint32_t>{});
    default:
        return wide ? work(Floats64{}) : work(Floats32{});
    }
}

template <class A> __device__ typename A::Value read_input(const tw_scan_job &job, int64_t index) {
    return A::value(tw_scan_order(&job), static_cast<const typename A::Word *>(job.input)[index]);
}

// `head` says whether the item starts a segment.
template <class A>
__device__ void write_output(const tw_scan_job &job, int64_t index, bool head,
                             typename A::Value value) {
    static_cast<typename A::Word *>(job.output)[index] =
        job.exclusive && head ? tw_scan_opening(&job) : A::word(tw_scan_order(&job), value);
}

template <class A> __device__ typename A::Value value_before(const tw_scan_job &job) {
    typename A::Value value;
    memcpy(&value, &job.before, sizeof value);
    return job.continues ? value : A::nothing();
}

// Where the segment that holds an item starts: from -1 to `index`, whatever the offsets are.
__device__ inline int64_t segment_start(const tw_scan_job &job, int64_t index) {
    const int64_t start = tw_scan_head_of(&job, index);
    return TW_CLAMP(start, -1, index);
}
