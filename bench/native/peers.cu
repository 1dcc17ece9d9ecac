// The calls of CUB and Thrust. Each kind of sort takes seconds to compile, so there are few.
#include <new>

#include "job.cuh"

namespace {

template <class T> struct Kept {
    __device__ bool operator()(T value) const { return value < middle<T>; }
};

// Hands Thrust memory that is already there. Left alone, it would call cudaMalloc in every call.
struct Arena {
    using value_type = char;
    char *next;
    size_t left;

    char *allocate(size_t bytes) {
        bytes = (bytes + 255) / 256 * 256;
        if (bytes > left)
            throw std::bad_alloc();
        left -= bytes;
        next += bytes;
        return next - bytes;
    }
    void deallocate(char *, size_t) {}
};

template <class T>
cudaError_t call_thrust(const Job &job, const T *in, T *out, void *scratch, size_t &bytes) {
    if (job.operation == Operation::sort || job.segments)
        return cudaErrorNotSupported;
    Arena arena{static_cast<char *>(scratch), bytes};
    if (!scratch)
        bytes = job.count / 4 + (1 << 20);
    else if (job.operation == Operation::scan)
        thrust::exclusive_scan(thrust::cuda::par_nosync(arena), in, in + job.count, out);
    else
        thrust::copy_if(thrust::cuda::par_nosync(arena), in, in + job.count, out, Kept<T>{});
    return cudaSuccess;
}

template <class T>
cudaError_t sort_segments(const Job &job, const T *in, T *out, void *scratch, size_t &bytes) {
    const int *starts = job.narrow_offsets;
    const bool radix = job.library == Library::cub_segmented_radix;
    if (job.value_size)
        return cudaErrorNotSupported;
    return radix ? cub::DeviceSegmentedRadixSort::SortKeys(scratch, bytes, in, out, job.count,
                                                           job.segments, starts, starts + 1)
                 : cub::DeviceSegmentedSort::SortKeys(scratch, bytes, in, out, job.count,
                                                      job.segments, starts, starts + 1);
}

template <class Value, class T>
cudaError_t sort_pairs(const Job &job, const T *in, T *out, void *scratch, size_t &bytes) {
    return cub::DeviceRadixSort::SortPairs(scratch, bytes, in, out,
                                           static_cast<const Value *>(job.values),
                                           static_cast<Value *>(job.sorted_values), job.count);
}

template <class T>
cudaError_t call_cub(const Job &job, const T *in, T *out, void *scratch, size_t &bytes) {
    if (job.operation == Operation::compact)
        return cub::DeviceSelect::If(scratch, bytes, in, out, job.kept, job.count, Kept<T>{});
    if (job.operation == Operation::scan)
        return job.segments ? cudaErrorNotSupported
                            : cub::DeviceScan::ExclusiveSum(scratch, bytes, in, out, job.count);
    if (!job.segments && !job.value_size)
        return cub::DeviceRadixSort::SortKeys(scratch, bytes, in, out, job.count);
    if constexpr (std::is_integral_v<T>) {
        if (job.segments)
            return sort_segments(job, in, out, scratch, bytes);
        return job.value_size == 4 ? sort_pairs<uint32_t>(job, in, out, scratch, bytes)
                                   : sort_pairs<uint64_t>(job, in, out, scratch, bytes);
    }
    return cudaErrorNotSupported;
}

} // namespace

cudaError_t call_peer(const Job &job, void *scratch, size_t &bytes) {
    return with_type(job.type, [&](auto zero) {
        using T = decltype(zero);
        auto call = job.library == Library::thrust ? call_thrust<T> : call_cub<T>;
        return call(job, static_cast<const T *>(job.input), static_cast<T *>(job.output), scratch,
                    bytes);
    });
}
