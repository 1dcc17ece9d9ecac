#include "core/cpu.h"

#include <omp.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#ifdef __x86_64__
#include <cpuid.h>
#else
#include <sys/auxv.h>
#endif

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

void tw_name_cpu(char *name, size_t size) {
#ifdef __x86_64__
    unsigned words[13] = {0};
    for (unsigned leaf = 0, *word = words; leaf < 3; leaf++, word += 4)
        __cpuid(0x80000002 + leaf, word[0], word[1], word[2], word[3]);
    const char *brand = (const char *)words + strspn((const char *)words, " ");
    int length = (int)strlen(brand);
    while (length && brand[length - 1] == ' ')
        length--;
    /* Virtual machines give many models one brand, but not one signature. */
    unsigned signature;
    unsigned unused[3];
    __cpuid(1, signature, unused[0], unused[1], unused[2]);
    snprintf(name, size, "%.*s, model %x, %d processors", length, brand, signature,
             omp_get_num_procs());
#else
    snprintf(name, size, "%s, features %lx, %d processors", (const char *)getauxval(AT_PLATFORM),
             getauxval(AT_HWCAP), omp_get_num_procs());
#endif
}

long tw_core_cache_bytes(void) {
#ifdef _SC_LEVEL2_CACHE_SIZE
    static _Thread_local long bytes; /* each asking traps in a virtual machine */
    return bytes ? bytes : (bytes = sysconf(_SC_LEVEL2_CACHE_SIZE));
#else
    return 0;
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

bool tw_has_four_narrow_pipes(void) {
#ifdef __x86_64__
    return __builtin_cpu_is("amdfam19h"); /* Zen 3 and Zen 4 */
#else
    return false;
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
