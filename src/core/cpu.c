#include "core/cpu.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* The tests match the compiler flags in cmake/simd.cmake. */
tw_isa tw_detect_isa(void) {
#ifdef __x86_64__
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi") ||
        !__builtin_cpu_supports("bmi2") || !__builtin_cpu_supports("fma"))
        return TW_ISA_PORTABLE;
    if (!__builtin_cpu_supports("avx512f") || !__builtin_cpu_supports("avx512bw") ||
        !__builtin_cpu_supports("avx512dq") || !__builtin_cpu_supports("avx512vl"))
        return TW_ISA_AVX2;
    return TW_ISA_AVX512;
#else
    return TW_ISA_PORTABLE;
#endif
}

bool tw_bypasses_slowly(void) {
#ifdef __x86_64__
    return __builtin_cpu_is("skylake-avx512") || __builtin_cpu_is("cascadelake") ||
           __builtin_cpu_is("cooperlake");
#else
    return true; /* a spout has only ordinary stores there */
#endif
}

const char *tw_isa_name(tw_isa isa) {
    static const char *const names[] = {"portable", "avx2", "avx512"};
    return names[isa];
}

double tw_now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

void tw_relax(int spins) {
    /* With more threads than cores, the thread we wait for may need this core. */
    if (spins > 1000) {
        sched_yield();
        return;
    }
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
}

void *tw_aligned_room(size_t bytes) {
    return aligned_alloc(TW_CACHE_LINE, (bytes / TW_CACHE_LINE + 1) * TW_CACHE_LINE);
}

void *tw_aligned_zeros(size_t bytes) {
    void *memory = tw_aligned_room(bytes);
    return memory ? memset(memory, 0, (bytes / TW_CACHE_LINE + 1) * TW_CACHE_LINE) : NULL;
}
