// The kernels that size up a batch in GPU memory: its classes of pairs, its alphabet, how far apart
// its strings are, and the keys that order its pairs.
#include "edit/gpu/arguments.h"

namespace {

__device__ int64_t thread_index() {
    return static_cast<int64_t>(blockIdx.x) * blockDim.x + threadIdx.x;
}

__device__ int64_t thread_count() {
    return static_cast<int64_t>(gridDim.x) * blockDim.x;
}

__device__ void add_tally(tw_edit_tally *sum, const tw_edit_tally &tally) {
    if (!tally.pairs)
        return;
    atomicAdd(&sum->pairs, tally.pairs);
    atomicAdd(&sum->rows, tally.rows);
    atomicAdd(&sum->columns, tally.columns);
    atomicAdd(&sum->limits, tally.limits);
    atomicMax(&sum->max_rows, tally.max_rows);
    atomicMax(&sum->max_columns, tally.max_columns);
}

// Adds up the tallies of a warp's lanes if they are of one class, as in most batches they are.
__device__ void merge_in_warp(tw_edit_tally &tally, int of_class) {
    const int first_class = __shfl_sync(whole_warp, of_class, 0);
    if (!__all_sync(whole_warp, of_class == first_class || !tally.pairs))
        return;
    for (int distance = TW_WARP / 2; distance; distance /= 2) {
        tally.pairs += __shfl_xor_sync(whole_warp, tally.pairs, distance);
        tally.rows += __shfl_xor_sync(whole_warp, tally.rows, distance);
        tally.columns += __shfl_xor_sync(whole_warp, tally.columns, distance);
        tally.limits += __shfl_xor_sync(whole_warp, tally.limits, distance);
        tally.max_rows = max(tally.max_rows, __shfl_xor_sync(whole_warp, tally.max_rows, distance));
        tally.max_columns =
            max(tally.max_columns, __shfl_xor_sync(whole_warp, tally.max_columns, distance));
    }
    if (threadIdx.x % TW_WARP)
        tally = {};
}

// A set of symbols with a copy for each lane, so that the lanes use different banks.
using SeenByLane = uint32_t[8][TW_WARP];

__device__ void note_byte(SeenByLane &seen, uint32_t byte) {
    atomicOr(&seen[byte / 32 % 8][threadIdx.x % TW_WARP], 1U << byte % 32);
}

__device__ void note_bytes(SeenByLane &seen, tw_edit_extent extent) {
    const auto misalignment =
        static_cast<int64_t>(reinterpret_cast<uintptr_t>(extent.symbols) % 16);
    for (int64_t at = 16 * thread_index() - misalignment; at < extent.bytes;
         at += 16 * thread_count()) {
        if (at < 0 || at + 16 > extent.bytes) {
            for (int64_t i = TW_MAX(at, 0); i < TW_MIN(at + 16, extent.bytes); i++)
                note_byte(seen, extent.symbols[i]);
            continue;
        }
        const uint4 block = __ldg(reinterpret_cast<const uint4 *>(extent.symbols + at));
        const uint32_t words[] = {block.x, block.y, block.z, block.w};
#pragma unroll
        for (int i = 0; i < 16; i++)
            note_byte(seen, words[i / 4] >> 8 * (i % 4));
    }
}

__device__ void note_words(SeenByLane &seen, tw_edit_extent extent) {
    uint32_t ones = 0;
    uint32_t zeros = 0;
    for (int64_t i = thread_index(); i < extent.bytes / 4; i += thread_count()) {
        const uint32_t symbol = reinterpret_cast<const uint32_t *>(extent.symbols)[i];
        ones |= symbol;
        zeros |= ~symbol;
    }
    atomicOr(&seen[0][threadIdx.x % TW_WARP], ones);
    atomicOr(&seen[1][threadIdx.x % TW_WARP], zeros);
}

} // namespace

extern "C" __global__ void __launch_bounds__(TW_EDIT_HELPER_BLOCK)
    take_census(const __grid_constant__ tw_edit_survey_arguments arguments) {
    __shared__ tw_edit_tally classes[TW_EDIT_CLASSES];
    tw_edit_census &census = arguments.survey->census;
    if (threadIdx.x < TW_EDIT_CLASSES)
        classes[threadIdx.x] = {};
    __syncthreads();

    tw_edit_tally run = {}; // the latest pairs of this thread, while they are of one class
    int run_class = 0;
    for (int64_t i = thread_index(); i < arguments.job.count; i += thread_count()) {
        if (const unsigned long long fault = tw_edit_fault(&arguments.job, i)) {
            atomicMax(&census.fault, fault);
            break;
        }
        const tw_edit_pair pair = tw_edit_pair_at(&arguments.job, i);
        if (tw_edit_class(pair.m) != run_class) {
            add_tally(&classes[run_class], run);
            run = {};
            run_class = tw_edit_class(pair.m);
        }
        tw_edit_count_pair(&run, &pair);
    }
    merge_in_warp(run, run_class);
    add_tally(&classes[run_class], run);
    __syncthreads();
    if (threadIdx.x < TW_EDIT_CLASSES)
        add_tally(&census.classes[threadIdx.x], classes[threadIdx.x]);
}

// Runs after take_census, which has checked the offsets.
extern "C" __global__ void __launch_bounds__(TW_EDIT_HELPER_BLOCK)
    find_alphabet(const __grid_constant__ tw_edit_survey_arguments arguments) {
    static_assert(TW_EDIT_HELPER_BLOCK == sizeof(SeenByLane) / 4, "a thread for each word");
    __shared__ SeenByLane seen;
    tw_edit_survey &survey = *arguments.survey;
    if (survey.census.fault)
        return;
    uint32_t &own = seen[threadIdx.x / TW_WARP][threadIdx.x % TW_WARP];
    own = 0;
    __syncthreads();
    const tw_edit_extent extents[] = {tw_edit_queries(&arguments.job),
                                      tw_edit_targets(&arguments.job)};
    for (const tw_edit_extent &extent : extents) {
        if (extent.symbols && arguments.job.symbol_size == 1)
            note_bytes(seen, extent);
        else if (extent.symbols)
            note_words(seen, extent);
    }
    __syncthreads();
    uint32_t word = own;
    for (int distance = TW_WARP / 2; distance; distance /= 2)
        word |= __shfl_xor_sync(whole_warp, word, distance);
    if (word && threadIdx.x % TW_WARP == 0)
        atomicOr(&survey.seen.words[threadIdx.x / TW_WARP], word);
    // Only the wavefront has a band, and it is of no use to a pair that one strip holds.
    if (thread_index() < TW_EDIT_PROBES)
        survey.census.probes[threadIdx.x] =
            tw_edit_probe(&arguments.job, static_cast<int>(threadIdx.x), 32 * TW_WARP, 0);
    if (thread_index() == 0) {
        survey.query_bytes = extents[0].bytes;
        survey.target_bytes = extents[1].bytes;
    }
}

extern "C" __global__ void __launch_bounds__(TW_EDIT_HELPER_BLOCK)
    write_keys(const __grid_constant__ tw_edit_key_arguments arguments) {
    for (int64_t i = thread_index(); i < arguments.job.count; i += thread_count()) {
        const tw_edit_pair pair = tw_edit_pair_at(&arguments.job, i);
        arguments.keys[i] = tw_edit_key(&pair);
    }
}
