/* Bit planes of the strings that tw_edit_pack's quick path leaves: 32-bit symbols, IUPAC codes,
 * strings read backward, and the ends of the batch. */
#include "edit/cpu/kernel.h"
#include "edit/iupac.h"

static uint32_t reverse_bits(uint32_t bits) {
    bits = __builtin_bswap32(bits);
    bits = (bits >> 4 & 0x0F0F0F0F) | (bits & 0x0F0F0F0F) << 4;
    bits = (bits >> 2 & 0x33333333) | (bits & 0x33333333) << 2;
    return (bits >> 1 & 0x55555555) | (bits & 0x55555555) << 1;
}

void TW_SIMD_NAME(tw_edit_pack_any)(const tw_edit_kernel *kernel, const uint8_t *string,
                                    int32_t length, int32_t position, uint32_t *out,
                                    size_t stride) {
    const int64_t size = kernel->job.symbol_size;
    int64_t first = kernel->job.backward ? length - position - 32 : position;
    uint32_t copy[32];
    const uint8_t *window = (const uint8_t *)copy;
    if (tw_edit_readable(kernel, (uintptr_t)string + (uintptr_t)(first * size), 32 * size)) {
        window = string + first * size;
    } else {
        int64_t from = TW_MAX(first, 0);
        int64_t to = TW_MIN(first + 32, length);
        memset(copy, 0, sizeof copy);
        if (from < to)
            memcpy((uint8_t *)copy + (from - first) * size, string + from * size,
                   (size_t)((to - from) * size));
    }

    const uint8_t *bits = kernel->alphabet.bits;
    const int planes = kernel->alphabet.planes;
    for (int plane = 0; plane < planes;) {
        const int byte = bits[plane] / 8;
        uint8_t bytes[32];
        if (size == 4)
            tw_narrow((const uint32_t *)window, byte, bytes);
        else
            memcpy(bytes, window, sizeof bytes);
        for (int i = 0; kernel->job.iupac && i < 32; i++)
            bytes[i] = (uint8_t)tw_iupac_bases(bytes[i]);
        for (; plane < planes && bits[plane] / 8 == byte; plane++)
            out[plane * stride] = tw_gather_bit(bytes, bits[plane] % 8);
    }
    for (int plane = 0; kernel->job.backward && plane < planes; plane++)
        out[plane * stride] = reverse_bits(out[plane * stride]);
}
