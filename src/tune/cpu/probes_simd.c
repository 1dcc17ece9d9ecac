#include "core/simd.h"
#include "core/spout.h"
#include "tune/cpu/probes.h"

enum { CHAINS = 12, AHEAD = 2048 };

/* So that the compiler must compute a vector. */
static void keep(tw_u32v vector) {
    volatile tw_u32v kept = vector;
    (void)kept;
}

static void issue(int64_t rounds) {
    tw_u32v chains[CHAINS];
    const tw_u32v a = tw_splat((uint32_t)rounds | 1);
    const tw_u32v b = a * a;
    for (int c = 0; c < CHAINS; c++)
        chains[c] = tw_splat((uint32_t)c);
    for (int64_t round = 0; round < rounds; round++) {
#pragma GCC unroll 24
        for (int i = 0; i < TW_PROBE_INSTRUCTIONS / 2; i++)
            chains[i % CHAINS] = (chains[i % CHAINS] ^ a) + b;
    }
#pragma GCC unroll 12
    for (int c = 0; c < CHAINS; c++)
        keep(chains[c]);
}

static void read_lines(const char *from, size_t bytes) {
    tw_u32v sum = {0};
    for (const char *line = from; line < from + bytes; line += TW_CACHE_LINE) {
        __builtin_prefetch((const void *)((uintptr_t)line + AHEAD));
        sum += *(const tw_u32v *)line;
    }
    keep(sum);
}

static void copy_lines(char *to, const char *from, size_t bytes, bool bypass) {
    for (size_t at = 0; at < bytes; at += TW_CACHE_LINE) {
        __builtin_prefetch((const void *)((uintptr_t)from + at + AHEAD));
        if (bypass) {
            tw_bypass_line(to + at, from + at);
        } else {
            __builtin_prefetch((const void *)((uintptr_t)to + at + AHEAD));
            memcpy(to + at, from + at, TW_CACHE_LINE);
        }
    }
    tw_spout_fence();
}

const tw_cpu_probes TW_SIMD_NAME(tw_cpu_probes) = {issue, read_lines, copy_lines};
