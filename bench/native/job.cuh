// One call to be timed. bench/native.py mirrors these types.
#ifndef BENCH_JOB_CUH
#define BENCH_JOB_CUH

#include <cstdint>
#include <type_traits>

#include "toolkit.cuh"
#include "truewarp.h"

// The scan is an exclusive sum. The compaction keeps what is below the middle of the inputs' range.
enum class Operation { scan, compact, sort };
enum class Library { truewarp, cub, cub_segmented_radix, thrust };

struct Job {
    Library library;
    Operation operation;
    tw_type type;
    tw_memory memory;
    int count;
    int value_size; // 0 without values
    int segments;   // 0 leaves the array whole
    const void *input;
    const void *values;
    const int64_t *offsets;
    const int *narrow_offsets; // the same, as CUB does best with
    void *output;
    void *sorted_values;
    int64_t *kept;
};

// Unsigned inputs cover their type, and floats run from -1 to 1.
template <class T> constexpr T middle = std::is_integral_v<T> ? T(1ULL << (8 * sizeof(T) - 1)) : 0;

// Calls `work` with a zero of the type.
template <class Work> auto with_type(tw_type type, Work work) {
    switch (type) {
    case TW_FLOAT32:
        return work(float{});
    case TW_FLOAT64:
        return work(double{});
    case TW_UINT64:
        return work(uint64_t{});
    default:
        return work(uint32_t{});
    }
}

// Queues the job for CUB or Thrust, or if `scratch` is null only sets `bytes` to what it needs.
// Returns cudaErrorNotSupported for a kind of job that is not compiled in.
cudaError_t call_peer(const Job &job, void *scratch, size_t &bytes);

#endif
