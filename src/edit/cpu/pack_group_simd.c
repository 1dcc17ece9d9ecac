/* Bit planes of a whole group at once. A vector gets four symbols from each lane, so that eight of
 * them hold 32 bytes of each. Exchanging bits between those leaves one plane in each vector. */
#include "edit/cpu/group.h"

enum { VECTORS = 8 };

#if TW_LANES == 16
#define UNPACK(half, bits, a, b)                                                                   \
    (tw_u32v) _mm512_unpack##half##_epi##bits((__m512i)(a), (__m512i)(b))
#elif TW_LANES == 8
#define UNPACK(half, bits, a, b)                                                                   \
    (tw_u32v) _mm256_unpack##half##_epi##bits((__m256i)(a), (__m256i)(b))
#endif

/* Vector i gets bytes 4 i to 4 i + 3 of each lane's window. */
TW_ALWAYS_INLINE void gather_words(const uint8_t *const *windows, tw_u32v v[VECTORS]) {
#if TW_LANES == 4
    for (int lane = 0; lane < TW_LANES; lane++) {
        uint32_t words[VECTORS];
        memcpy(words, windows[lane], sizeof words);
        for (int i = 0; i < VECTORS; i++)
            v[i][lane] = words[i];
    }
#else
#pragma GCC unroll 2
    for (int half = 0; half < 2; half++) {
        tw_u32v rows[4];
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++) {
#define QUARTER(number) _mm_loadu_si128((const __m128i *)windows[4 * (number) + i] + half)
            const __m256i low = _mm256_set_m128i(QUARTER(1), QUARTER(0));
#if TW_LANES == 8
            rows[i] = (tw_u32v)low;
#else
            rows[i] = (tw_u32v)_mm512_inserti32x4(
                _mm512_inserti32x4(_mm512_castsi256_si512(low), QUARTER(2), 2), QUARTER(3), 3);
#endif
        }
        const tw_u32v pairs[4] = {
            UNPACK(lo, 32, rows[0], rows[1]), UNPACK(lo, 32, rows[2], rows[3]),
            UNPACK(hi, 32, rows[0], rows[1]), UNPACK(hi, 32, rows[2], rows[3])};
        v[4 * half] = UNPACK(lo, 64, pairs[0], pairs[1]);
        v[4 * half + 1] = UNPACK(hi, 64, pairs[0], pairs[1]);
        v[4 * half + 2] = UNPACK(lo, 64, pairs[2], pairs[3]);
        v[4 * half + 3] = UNPACK(hi, 64, pairs[2], pairs[3]);
    }
#endif
}

#define SELECT(mask, yes, no) (((mask) & (yes)) | (~(mask) & (no)))

/* Exchanges the bit `apart` of a vector's number with the bit `shift` of a place in a word. */
TW_ALWAYS_INLINE void exchange(tw_u32v v[VECTORS], int apart, int shift) {
    const tw_u32v low = tw_splat(~0U / ((1U << shift) + 1));
#pragma GCC unroll 8
    for (int i = 0; i < VECTORS; i++) {
        if (i & apart)
            continue;
        const tw_u32v first = v[i];
        v[i] = TW_LOGIC(SELECT, low, first, v[i + apart] << shift);
        v[i + apart] = TW_LOGIC(SELECT, low, first >> shift, v[i + apart]);
    }
}

/* Writes the planes from `plane` on that come from one byte of a symbol. Returns the next. */
static int pack_bytes(const tw_edit_alphabet *alphabet, int plane, const uint8_t *const *windows,
                      tw_u32v *out, size_t stride) {
    tw_u32v v[VECTORS];
    gather_words(windows, v);
    exchange(v, 4, 16);
    exchange(v, 2, 8);
    exchange(v, 1, 4);
    exchange(v, 4, 2);
    exchange(v, 2, 1);
    const tw_u32v bits[VECTORS] = {v[0], v[2], v[4], v[6], v[1], v[3], v[5], v[7]};
    const int byte = alphabet->bits[plane] / 8;
    for (; plane < alphabet->planes && alphabet->bits[plane] / 8 == byte; plane++)
        out[plane * stride] = bits[alphabet->bits[plane] % 8];
    return plane;
}

static void pack_singly(const tw_edit_kernel *kernel, const tw_edit_lineup *strings, int count,
                        tw_edit_places positions, tw_u32v *out, size_t stride) {
    for (int lane = 0; lane < count; lane++)
        if (positions[lane] > -32 && positions[lane] < strings->lengths[lane])
            tw_edit_pack(kernel, strings->symbols[lane], strings->lengths[lane], positions[lane],
                         (uint32_t *)out + lane, stride * TW_LANES);
}

/* A window that misses its string is moved up to it. */
TW_ALWAYS_INLINE const uint8_t *window_of(const tw_edit_lineup *strings, int lane, int32_t position,
                                          int64_t size) {
    return strings->symbols[lane] + TW_CLAMP(position, -32, strings->lengths[lane]) * size;
}

/* Prefetches are dropped when too many come at once, so they go between the loads. */
TW_ALWAYS_INLINE void pack_together(const tw_edit_kernel *kernel, const tw_edit_lineup *strings,
                                    const tw_edit_lineup *next, tw_edit_places positions, int size,
                                    tw_u32v *out, size_t stride) {
    const tw_edit_alphabet *alphabet = &kernel->alphabet;
    const uint8_t *windows[TW_LANES];
    uint8_t narrowed[TW_LANES][32];
    for (int plane = 0; plane < alphabet->planes; next = NULL) {
        for (int lane = 0; lane < TW_LANES; lane++) {
            windows[lane] = window_of(strings, lane, positions[lane], size);
            for (int byte = 0; next && byte <= 32 * size; byte += TW_MIN(32 * size, TW_CACHE_LINE))
                __builtin_prefetch(next->symbols[lane] + (windows[lane] - strings->symbols[lane]) +
                                   byte);
            if (size == 1)
                continue;
            tw_narrow((const uint32_t *)windows[lane], alphabet->bits[plane] / 8, narrowed[lane]);
            windows[lane] = narrowed[lane];
        }
        plane = pack_bytes(alphabet, plane, windows, out, stride);
    }
}

void TW_SIMD_NAME(tw_edit_pack_group)(const tw_edit_kernel *kernel, const tw_edit_group *group,
                                      const tw_edit_group *next, tw_edit_role role,
                                      tw_edit_places positions, tw_u32v *out, size_t stride) {
    /* Only short strings end before the CPU notices them as streams. */
    const int32_t worth_prefetching = 256;
    const tw_edit_lineup *strings = &group->strings[role];
    const tw_edit_lineup *coming =
        next && next->together && positions[0] < worth_prefetching ? &next->strings[role] : NULL;
    if (!group->together)
        pack_singly(kernel, strings, group->count, positions, out, stride);
    else if (kernel->job.symbol_size == 1)
        pack_together(kernel, strings, coming, positions, 1, out, stride);
    else
        pack_together(kernel, strings, coming, positions, 4, out, stride);
}
