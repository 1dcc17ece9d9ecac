// Hillis and Steele's scan: in each step every item adds the one a doubling distance before it.
//
// That would add floats in another order than the fixed one. So of floats only the last item of
// each aligned block takes a step, and in the end every item adds up the blocks before it.
#include "scan/gpu/arithmetic.cuh"

namespace {

// Adds the items from `start` up to `end`, out of the blocks that the bits of `end` stand for.
template <class A>
__device__ typename A::Value add_blocks(typename A::Value sum, const typename A::Value *blocks,
                                        int64_t start, int64_t end) {
    for (int64_t rest = end; rest;) {
        rest ^= int64_t{1} << (63 - __clzll(rest));
        if (end - rest > start)
            sum = A::add(sum, blocks[end - rest - 1]);
    }
    return sum;
}

template <class A> __device__ void step(const tw_scan_step_arguments &arguments, int64_t index) {
    const tw_scan_job &job = arguments.job;
    const auto *from = static_cast<const typename A::Value *>(arguments.from);
    auto *to = static_cast<typename A::Value *>(arguments.to);
    if (!from) {
        to[index] = read_input<A>(job, index);
        return;
    }
    const bool aligned = tw_scan_kind_of(&job) == TW_SCAN_ADD_FLOATS;
    const int64_t start = segment_start(job, index);
    if (to) {
        const int64_t distance = arguments.distance;
        const bool adds =
            index - distance >= TW_MAX(start, 0) && !(aligned && ~index & (2 * distance - 1));
        to[index] = adds ? A::add(from[index - distance], from[index]) : from[index];
        return;
    }
    const int64_t end = index + !job.exclusive;
    const auto before = start < 0 ? value_before<A>(job) : A::nothing();
    write_output<A>(job, index, index == start,
                    aligned || end == 0 ? add_blocks<A>(before, from, start, end)
                                        : A::add(before, from[end - 1]));
}

} // namespace

extern "C" __global__ void __launch_bounds__(TW_SCAN_STEP_THREADS)
    take_step(const __grid_constant__ tw_scan_step_arguments arguments) {
    if (thread_in_grid() < arguments.job.count)
        with_arithmetic(arguments.job, [&](auto arithmetic) {
            step<decltype(arithmetic)>(arguments, thread_in_grid());
        });
}
