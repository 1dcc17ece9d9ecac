// What bench/native.py calls: it makes inputs, times calls and compares outputs, all on the GPU.
// Each function returns a tw_status, and bench_message() names the cause of a failure.
#include <chrono>
#include <exception>
#include <string>

#include "all_pairs.cuh"
#include "job.cuh"

namespace {

enum class Pattern { random, positive, sorted, constant, few };

struct Failure {
    tw_status status;
    const char *message;
};

std::string message;

void check(cudaError_t error) {
    if (error != cudaSuccess)
        throw Failure{error == cudaErrorNotSupported ? TW_ERROR_UNSUPPORTED : TW_ERROR_GPU,
                      cudaGetErrorString(error)};
}

template <class Work> tw_status guarded(Work work) {
    try {
        work();
        check(cudaDeviceSynchronize());
        return TW_OK;
    } catch (const Failure &failure) {
        message = failure.message;
        return failure.status;
    } catch (const std::exception &error) { // Thrust's way
        message = error.what();
        return TW_ERROR_GPU;
    }
}

template <class T> struct Draw {
    Pattern pattern;
    uint64_t count;
    uint64_t seed;

    __device__ uint64_t split_mix(uint64_t index) const {
        uint64_t z = (seed * count + index + 1) * 0x9e3779b97f4a7c15;
        z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
        z = (z ^ z >> 27) * 0x94d049bb133111eb;
        return z ^ z >> 31;
    }

    __device__ uint64_t bits(uint64_t index) const {
        switch (pattern) {
        case Pattern::positive:
            return split_mix(index) | 1ULL << 63;
        case Pattern::sorted:
            return index * (UINT64_MAX / count);
        case Pattern::constant:
            return split_mix(0);
        case Pattern::few:
            return split_mix(split_mix(index) % 16);
        default:
            return split_mix(index);
        }
    }

    __device__ T operator()(uint64_t index) const {
        return std::is_integral_v<T> ? T(bits(index) >> (64 - 8 * sizeof(T)))
                                     : T(double(bits(index)) * 0x1p-63 - 1);
    }
};

template <class T> struct Close {
    double tolerance;

    __device__ bool operator()(T found, T expected) const {
        return found >= expected * (1 - tolerance) && found <= expected * (1 + tolerance);
    }
};

struct Same {
    __device__ bool operator()(uint32_t found, uint32_t expected) const {
        return found == expected;
    }
};

struct Both {
    __device__ int operator()(int left, int right) const { return left && right; }
};

// One reduction, where thrust::equal would wait for the GPU after every million items.
template <class T, class Test>
int all_pass(const void *found, const void *expected, size_t count, Test test) {
    const auto *first = static_cast<const T *>(found);
    return thrust::inner_product(thrust::device, first, first + count,
                                 static_cast<const T *>(expected), 1, Both{}, test);
}

tw_status call_truewarp(tw_context *context, const Job &job) {
    if (job.operation == Operation::scan) {
        tw_scan_options options = {
            sizeof options, TW_SCAN_SUM, 1, {job.offsets, job.segments}, nullptr};
        return tw_scan(context, job.memory, job.type, job.count, job.input, job.output, &options);
    }
    if (job.operation == Operation::compact) {
        tw_compact_options options = {sizeof options, TW_KEEP_LESS, 0, {0}, nullptr};
        if (job.type == TW_UINT32)
            options.value.uint32 = middle<uint32_t>;
        if (job.type == TW_UINT64)
            options.value.uint64 = middle<uint64_t>;
        tw_compact_results results = {sizeof results, job.kept, job.output, nullptr};
        return tw_compact(context, job.memory, job.type, job.count, job.input, &options, &results);
    }
    tw_sort_options options = {sizeof options, 0, {job.offsets, job.segments}};
    if (!job.value_size)
        return tw_sort(context, job.memory, job.type, job.count, job.input, job.output, &options);
    return tw_sort_pairs(context, job.memory, job.type, job.count, job.input, job.output,
                         job.value_size, job.values, job.sorted_values, &options);
}

cudaEvent_t new_event() {
    cudaEvent_t event;
    check(cudaEventCreate(&event));
    return event;
}

template <class Work> double seconds_on_gpu(Work work) {
    static cudaEvent_t start = new_event();
    static cudaEvent_t stop = new_event();
    check(cudaEventRecord(start));
    work();
    check(cudaEventRecord(stop));
    check(cudaEventSynchronize(stop));
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, start, stop));
    return milliseconds / 1e3;
}

template <class Work> double seconds_on_host(Work work) {
    auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

} // namespace

extern "C" {

const char *bench_message() {
    return message.c_str();
}

tw_status bench_draw(tw_type type, void *array, int count, Pattern pattern, int seed) {
    return guarded([&] {
        with_type(type, [&](auto zero) {
            using T = decltype(zero);
            auto *first = static_cast<T *>(array);
            thrust::tabulate(thrust::device, first, first + count,
                             Draw<T>{pattern, uint64_t(count), uint64_t(seed)});
        });
    });
}

tw_status bench_set(void *array, int byte, size_t bytes) {
    return guarded([&] { check(cudaMemset(array, byte, bytes)); });
}

tw_status bench_equal(const void *found, const void *expected, size_t bytes, int *equal) {
    return guarded([&] { *equal = all_pass<uint32_t>(found, expected, bytes / 4, Same{}); });
}

// For numbers that are not negative.
tw_status bench_close(tw_type type, const void *found, const void *expected, int count,
                      double tolerance, int *close) {
    return guarded([&] {
        *close = with_type(type, [&](auto zero) {
            using T = decltype(zero);
            return all_pass<T>(found, expected, count, Close<T>{tolerance});
        });
    });
}

tw_status bench_peer_scratch(const Job *job, size_t *bytes) {
    return guarded([&] { check(call_peer(*job, nullptr, *bytes)); });
}

tw_status bench_all_pairs(const AllPairs *job, Bins kind) {
    return guarded([&] { check(count_all_pairs(*job, kind)); });
}

// Times up to `runs` calls, each alone, but starts no more once they have taken `budget` seconds.
// truewarp takes the context, and a peer the scratch memory.
tw_status bench_time(const Job *job, tw_context *context, void *scratch, size_t scratch_bytes,
                     int runs, double budget, double *seconds) {
    auto call = [&] {
        if (job->library != Library::truewarp)
            check(call_peer(*job, scratch, scratch_bytes));
        else if (tw_status status = call_truewarp(context, *job))
            throw Failure{status, tw_message(context)};
    };
    return guarded([&] {
        for (int run = 0; run < runs && budget > 0; budget -= seconds[run++])
            seconds[run] =
                job->memory == TW_MEMORY_GPU ? seconds_on_gpu(call) : seconds_on_host(call);
    });
}
}
