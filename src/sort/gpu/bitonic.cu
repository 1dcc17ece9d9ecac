// The whole array as one bitonic network. Partners within a tile meet in one launch of `in_tiles`;
// each step between tiles is a launch of `across_tiles`. The padding up to a power of two is only
// imagined: it never moves, so a comparison with it is left out.
#include "sort/gpu/kinds.cuh"
#include "sort/gpu/network.cuh"

namespace {

// Places count from the start of the array here, so they have 64 bits whatever the keys.
template <class Keys> struct Placed { using Type = Keys; };
template <> struct Placed<Tied32> { using Type = Kind<uint32_t, __uint128_t>; };

// With ties, the output may be the input that other blocks still read. So an item is first replaced
// by its key above its value, and `deliver` follows.
template <class Keys>
__device__ void finish(const tw_bitonic_arguments &arguments, int64_t index,
                       typename Keys::Item item) {
    using Item = typename Keys::Item;
    using Word = typename Keys::Word;
    const tw_sort_job &job = arguments.job;
    if constexpr (Keys::ties) {
        const auto place = static_cast<int64_t>(item);
        static_cast<Item *>(arguments.items)[index] =
            Item{static_cast<const Word *>(job.keys)[place]} << 64 |
            read_value(job, job.values, place);
    } else {
        static_cast<Word *>(job.sorted)[index] = Keys(job).key(item);
    }
}

template <class Given> __device__ void in_tiles(const tw_bitonic_arguments &arguments) {
    using Keys = typename Placed<Given>::Type;
    using Item = typename Keys::Item;
    constexpr int K = Keys::thread_items;
    const tw_sort_job &job = arguments.job;
    const auto *keys = static_cast<const typename Keys::Word *>(job.keys);
    auto *items = static_cast<Item *>(arguments.items);
    const int64_t first = int64_t{blockIdx.x} * blockDim.x * K;
    Network<Item, K> network;
#pragma unroll
    for (int row = 0; row < K; row++) {
        const int64_t index = first + row_place<K>(row);
        network.items[row] = index >= job.count ? ~Item{0}
                             : arguments.first  ? Keys(job).item(keys[index], index)
                                                : items[index];
    }
    network.rows_to_runs();
    if (arguments.first)
        network.sort(static_cast<int>(blockDim.x));
    else
        network.merge(static_cast<int>(blockDim.x));
    network.runs_to_rows();
#pragma unroll
    for (int row = 0; row < K; row++) {
        const int64_t index = first + row_place<K>(row);
        if (index < job.count && arguments.last)
            finish<Keys>(arguments, index, network.items[row]);
        else if (index < job.count)
            items[index] = network.items[row];
    }
}

// A thread for each pair. The first step of a level mirrors.
template <class Given> __device__ void across_tiles(const tw_bitonic_arguments &arguments) {
    using Item = typename Placed<Given>::Type::Item;
    auto *items = static_cast<Item *>(arguments.items);
    const int64_t half = int64_t{1} << arguments.stride;
    const int64_t low = 2 * thread_in_grid() - (thread_in_grid() & (half - 1));
    const int64_t high = low ^ (arguments.stride == arguments.level - 1 ? 2 * half - 1 : half);
    if (high >= arguments.job.count)
        return;
    const Item first = items[low];
    const Item second = items[high];
    items[low] = TW_MIN(first, second);
    items[high] = TW_MAX(first, second);
}

} // namespace

TW_SORT_KERNELS(in_tiles, tw_bitonic_arguments, TW_BITONIC_THREADS)
TW_SORT_KERNELS(across_tiles, tw_bitonic_arguments, TW_BITONIC_THREADS)

extern "C" __global__ void deliver(const __grid_constant__ tw_bitonic_arguments arguments) {
    const tw_sort_job &job = arguments.job;
    const int64_t index = thread_in_grid();
    if (index >= job.count)
        return;
    const __uint128_t item = static_cast<const __uint128_t *>(arguments.items)[index];
    if (job.sorted)
        write_word(job.sorted, tw_type_size(job.type), index, static_cast<uint64_t>(item >> 64));
    if (job.value_size)
        write_word(job.sorted_values, job.value_size, index, static_cast<uint64_t>(item));
}
