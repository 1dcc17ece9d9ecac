// Enumeration sort: a key's place is the number of keys that go before it. That is n squared
// comparisons, but none waits for another, so the whole GPU shares a small array in one short
// launch. A block places one row of 32 keys, and each of its warps counts in some of the rows.
#include "sort/gpu/kinds.cuh"

namespace {

// How many ranks of a row go before `own`. Equal ones do if the row is an earlier one.
template <bool Earlier, class Word> __device__ int count_before(const Word *row, Word own) {
    constexpr int chunk_words = sizeof(uint4) / sizeof(Word);
    int count = 0;
#pragma unroll
    for (int i = 0; i < TW_WARP / chunk_words; i++) {
        const uint4 chunk = reinterpret_cast<const uint4 *>(row)[i];
        Word ranks[chunk_words];
        memcpy(ranks, &chunk, sizeof chunk);
#pragma unroll
        for (const Word rank : ranks)
            count += Earlier ? rank <= own : rank < own;
    }
    return count;
}

template <class Keys> __device__ void enumerate(const tw_sort_job &job) {
    using Word = typename Keys::Word;
    constexpr int warps = TW_SORT_MOST_THREADS / TW_WARP;
    __shared__ int counts[warps][TW_WARP];
    const Keys kind(job);
    const auto *keys = static_cast<const Word *>(job.keys);
    const auto count = static_cast<int>(job.count);
    const auto rows = static_cast<int>(gridDim.x);
    const auto own_row = static_cast<int>(blockIdx.x);
    const int index = own_row * TW_WARP + own_lane();
    const auto key_at = [&](int i) { return i < count ? keys[i] : kind.padding(); };
    const Word key = key_at(index);
    const bool has_value = Keys::ties && job.value_size && index < count;
    const uint64_t value = has_value && own_warp() == 0 ? read_value(job, job.values, index) : 0;

    Word *ranks = launch_shared<Word>();
#pragma unroll 8
    for (int row = own_warp(); row < rows; row += warps)
        ranks[row * TW_WARP + own_lane()] = kind.rank(key_at(row * TW_WARP + own_lane()));
    __syncwarp();
    const Word own = kind.rank(key);
    int place = own_warp() == 0 ? lanes_before(__match_any_sync(whole_warp, own)) : 0;
    for (int row = own_warp(); row < rows; row += warps)
        place += row < own_row ? count_before<true>(ranks + row * TW_WARP, own)
                               : count_before<false>(ranks + row * TW_WARP, own);
    counts[own_warp()][own_lane()] = place;
    __syncthreads();
    if (own_warp() > 0 || index >= count)
        return;
#pragma unroll
    for (int warp = 1; warp < warps; warp++)
        place += counts[warp][own_lane()];
    if (job.sorted)
        static_cast<Word *>(job.sorted)[place] = key;
    if (has_value)
        write_word(job.sorted_values, job.value_size, place, value);
}

} // namespace

TW_SORT_KERNELS(enumerate, tw_sort_job, TW_SORT_MOST_THREADS, 2)
