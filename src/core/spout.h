/* Writes output past the caches. An ordinary store first reads its line from memory, and a store
 * that bypasses them does not, but it must fill whole lines. So the output collects in a small
 * buffer, which is poured out line by line. The partial lines at both ends get ordinary stores. */
#ifndef TW_CORE_SPOUT_H
#define TW_CORE_SPOUT_H

#include <string.h>
#ifdef __SSE2__
#include <immintrin.h>
#endif

#include "core/common.h"
#include "core/cpu.h"

/* The most that may be appended from one pouring to the next. A vector's excess may follow it. */
enum { TW_SPOUT_BYTES = 2048 };

typedef struct tw_spout {
    _Alignas(TW_CACHE_LINE) char buffer[TW_SPOUT_BYTES + 2 * TW_CACHE_LINE];
    char *output; /* where the first byte that is still in the buffer goes */
} tw_spout;

/* Where in the buffer that byte is. */
TW_ALWAYS_INLINE char *tw_spout_start(tw_spout *spout) {
    return spout->buffer + (uintptr_t)spout->output % TW_CACHE_LINE;
}

/* Returns where to append. */
TW_ALWAYS_INLINE char *tw_spout_open(tw_spout *spout, char *output) {
    spout->output = output;
    return tw_spout_start(spout);
}

/* Writes all up to `end` with ordinary stores. Returns where it ends in the output. */
TW_ALWAYS_INLINE char *tw_spout_drain(tw_spout *spout, const char *end) {
    const char *start = tw_spout_start(spout);
    memcpy(spout->output, start, (size_t)(end - start));
    return spout->output += end - start;
}

TW_ALWAYS_INLINE void tw_bypass_line(char *output, const char *line) {
#if defined(__AVX512F__)
    _mm512_stream_si512((__m512i *)output, _mm512_load_si512(line));
#elif defined(__SSE2__)
#pragma GCC unroll 4
    for (size_t i = 0; i < TW_CACHE_LINE / sizeof(__m128i); i++)
        _mm_stream_si128((__m128i *)output + i, _mm_load_si128((const __m128i *)line + i));
#else
    memcpy(output, line, TW_CACHE_LINE);
#endif
}

/* Writes the whole lines before `end`. Returns where to append next. */
TW_ALWAYS_INLINE char *tw_spout_pour(tw_spout *spout, char *end) {
    const char *line = spout->buffer;
    if (end - line < TW_CACHE_LINE)
        return end;
    if (tw_spout_start(spout) != line)
        tw_spout_drain(spout, line += TW_CACHE_LINE);
    char *output = spout->output;
    for (; end - line >= TW_CACHE_LINE; line += TW_CACHE_LINE, output += TW_CACHE_LINE)
        tw_bypass_line(output, line);
    spout->output = output;
    memcpy(spout->buffer, line, TW_CACHE_LINE);
    return spout->buffer + (end - line);
}

/* Other threads are sure to see what a thread has poured only after this. */
static inline void tw_spout_fence(void) {
#ifdef __SSE2__
    _mm_sfence();
#endif
}

#endif
