// Radix sort from the lowest byte up, reading and writing each key once a pass (Adinets and
// Merrill's "Onesweep"). One kernel first counts all digits. In a pass, each block has a tile.
#include "sort/gpu/radix/tile.cuh"

namespace {

template <class Keys> __device__ void count_digits(const tw_radix_arguments &arguments) {
    using Word = typename Keys::Word;
    constexpr int digits = sizeof(Word);
    __shared__ unsigned counts[digits][TW_RADIX];
    __shared__ unsigned varying;
    const tw_sort_job &job = arguments.job;
    const Keys kind(job);
    const auto *keys = static_cast<const Word *>(job.keys);
    for (int i = own_thread(); i < digits * TW_RADIX; i += TW_SORT_MOST_THREADS)
        counts[i / TW_RADIX][i % TW_RADIX] = 0;
    if (threadIdx.x == 0)
        varying = 0;
    __syncthreads();

    const auto count_key = [&](Word key) {
#pragma unroll
        for (int digit = 0; digit < digits; digit++)
            atomicAdd(&counts[digit][digit_of(kind.rank(kind.hold(key)), digit)], 1);
    };
    constexpr int64_t tile = int64_t{TW_SORT_MOST_THREADS} * TW_COUNTING_KEYS;
    int64_t next = blockIdx.x * tile + threadIdx.x;
    for (; next + tile - TW_SORT_MOST_THREADS < job.count; next += gridDim.x * tile) {
        Word words[TW_COUNTING_KEYS];
#pragma unroll
        for (int k = 0; k < TW_COUNTING_KEYS; k++)
            words[k] = keys[next + k * TW_SORT_MOST_THREADS];
#pragma unroll
        for (const Word word : words)
            count_key(word);
    }
    for (; next < job.count; next += TW_SORT_MOST_THREADS)
        count_key(keys[next]);
    __syncthreads();

    const Word first = kind.rank(kind.hold(keys[0]));
    for (int i = own_thread(); i < digits * TW_RADIX; i += TW_SORT_MOST_THREADS) {
        const int digit = i / TW_RADIX;
        const unsigned value = i % TW_RADIX;
        const unsigned count = counts[digit][value];
        if (count)
            atomicAdd(&arguments.tally->counts[digit][value], count);
        if (__any_sync(whole_warp, count && value != digit_of(first, digit)) && own_lane() == 0)
            atomicOr(&varying, 1U << digit);
    }
    __syncthreads();
    if (threadIdx.x == 0)
        atomicOr(&arguments.tally->varying, varying);
}

template <class Keys, int ValueSize> __device__ void pass(const tw_radix_arguments &arguments) {
    using Hasty = Tile<typename Keys::Hoped, ValueSize, true>;
    using Careful = Tile<Keys, ValueSize, false>;
    const tw_sort_job &job = arguments.job;
    const unsigned varying = arguments.tally->varying; // which comes while the ticket does
    const unsigned index = draw_tile(&arguments.tally->tickets);
    const unsigned passes = tw_radix_passes(&job, varying);
    if (!(passes >> arguments.digit & 1))
        return;
    const int later = __popc(passes >> arguments.digit) - 1;
    const bool first = later + 1 == __popc(passes);
    const tw_sort_arrays from =
        first ? tw_sort_input(&job) : tw_radix_destination(&arguments, later + 1);
    if (!ValueSize) // with values, the tiles under way already fill the L2 cache
        prefetch_tile(from.keys, Careful::size() * sizeof(typename Keys::Word));
    const Errand errand = {arguments, from, tw_radix_destination(&arguments, later),
                           later == 0 && job.value_size > ValueSize, index};
    const Careful careful(errand);
    if (arguments.ballots || careful.count() < careful.size() || !Hasty(errand).attempt())
        careful.attempt();
}

} // namespace

#define PASS(name, Keys, value_size)                                                               \
    extern "C" __global__ void __launch_bounds__(TW_SORT_MOST_THREADS, 2)                          \
        pass_##name##_##value_size(const __grid_constant__ tw_radix_arguments arguments) {         \
        pass<Keys, value_size>(arguments);                                                         \
    }
#define KERNELS(name, Keys)                                                                        \
    extern "C" __global__ void __launch_bounds__(TW_SORT_MOST_THREADS)                             \
        count_##name(const __grid_constant__ tw_radix_arguments arguments) {                       \
        count_digits<Keys>(arguments);                                                             \
    }                                                                                              \
    PASS(name, Keys, 0) PASS(name, Keys, 4) PASS(name, Keys, 8)

KERNELS(integer32, IntegerKeys<uint32_t>)
KERNELS(integer64, IntegerKeys<uint64_t>)
KERNELS(float32, FloatKeys<uint32_t>)
KERNELS(float64, FloatKeys<uint64_t>)
