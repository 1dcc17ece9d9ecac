/* What the CPU offers: instruction sets, a clock, and aligned memory. */
#ifndef TW_CORE_CPU_H
#define TW_CORE_CPU_H

#include <stdbool.h>
#include <stddef.h>

/* A CPU that runs one of these runs the ones before it. */
typedef enum tw_isa { TW_ISA_PORTABLE, TW_ISA_AVX2, TW_ISA_AVX512, TW_ISA_COUNT } tw_isa;

/* Expands to EACH(name, isa) for the instruction sets that SIMD sources are compiled for. */
#ifdef __x86_64__
#define TW_FOR_EACH_ISA(EACH)                                                                      \
    EACH(portable, TW_ISA_PORTABLE) EACH(avx2, TW_ISA_AVX2) EACH(avx512, TW_ISA_AVX512)
#else
#define TW_FOR_EACH_ISA(EACH) EACH(portable, TW_ISA_PORTABLE)
#endif

enum { TW_CACHE_LINE = 64 };

tw_isa tw_detect_isa(void);
const char *tw_isa_name(tw_isa isa);

/* The model, and how many processors the process may use. */
void tw_name_cpu(char *name, size_t size);

/* Of a core's second cache. Not positive if the system does not say. */
long tw_core_cache_bytes(void);

/* Whether a core writes more slowly past its caches than through them. */
bool tw_bypasses_slowly(void);

/* Whether a core issues four vector instructions of up to 256 bits in a cycle, and two of 512. */
bool tw_has_four_narrow_pipes(void);

/* The 32-bit lanes of a vector. */
static inline int tw_isa_lanes(tw_isa isa) {
    return 4 << isa;
}

/* The bytes of a vector. */
static inline int tw_isa_bytes(tw_isa isa) {
    return 4 * tw_isa_lanes(isa);
}

/* Seconds from an arbitrary origin. */
double tw_now(void);

/* One turn of a wait for another thread. `spins` counts the turns so far. */
void tw_relax(int spins);

/* Memory aligned to a cache line, and so to any vector. Release it with free(). */
void *tw_aligned_room(size_t bytes);
void *tw_aligned_zeros(size_t bytes);

#endif
