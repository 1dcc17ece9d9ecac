/* Loops that each lean on one limit of a core. */
#ifndef TW_TUNE_CPU_PROBES_H
#define TW_TUNE_CPU_PROBES_H

#include "core/common.h"
#include "core/cpu.h"

enum { TW_PROBE_INSTRUCTIONS = 48 }; /* of a round */

typedef struct tw_cpu_probes {
    /* Rounds of vector instructions, few of which wait for another. */
    void (*issue)(int64_t rounds);
    /* The memory is aligned to a cache line, and is a whole number of them. */
    void (*read)(const char *from, size_t bytes);
    void (*copy)(char *to, const char *from, size_t bytes, bool bypass);
} tw_cpu_probes;

#define TW_DECLARE_PROBES(name, isa) extern const tw_cpu_probes tw_cpu_probes_##name;
TW_FOR_EACH_ISA(TW_DECLARE_PROBES)
#undef TW_DECLARE_PROBES

#endif
