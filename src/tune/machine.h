/* The constants that cost models are written in, and the parts of a model that kernels share. */
#ifndef TW_TUNE_MACHINE_H
#define TW_TUNE_MACHINE_H

#include "core/context.h"

typedef struct tw_cpu_model {
    int threads;
    double hertz;
    double issue_rate[TW_ISA_COUNT]; /* vector instructions a cycle */
    double bytes_per_second;         /* that one thread streams from memory */
    double bypass_cost;              /* of a byte stored past the caches, in bytes streamed */
    double thread_seconds;           /* to wake one more thread and join it */
} tw_cpu_model;

typedef struct tw_gpu_model {
    int multiprocessors;
    int schedulers;   /* of a multiprocessor; each issues for its own warps */
    int registers;    /* of a multiprocessor */
    int shared_bytes; /* that a launch may give a block */
    double hertz;
    double issue_cycles;   /* between two integer instructions of one scheduler */
    double latency_cycles; /* between an instruction and one that needs its result */
    double memory_cycles;  /* for a load that the L2 cache answers */
    double memory_bytes_per_second;
    double bus_bytes_per_second;
    double launch_seconds; /* to queue a kernel or a copy and wait for it */
    double queue_seconds;  /* that each further kernel adds, before it does any work */
    double start_seconds;
} tw_gpu_model;

typedef struct tw_machine {
    tw_cpu_model cpu;
    tw_gpu_model gpu;
} tw_machine;

typedef struct tw_cost {
    double seconds; /* INFINITY where a variant cannot do the job */
    const char *bound;
    int threads; /* on the CPU, how many are worth waking; otherwise 0 */
} tw_cost;

/* Until the GPU is started, its model has only the costs of starting it and reaching it. */
tw_machine tw_machine_of(const tw_context *context);

/* `seconds` of single-threaded work that comes in `pieces` equal pieces, on the best thread count.
 */
tw_cost tw_share_among_threads(const tw_cpu_model *cpu, double seconds, double pieces);

/* The best thread count for a loop of so many cycles, which can be cut anywhere. */
int tw_loop_threads(const tw_context *context, double cycles);

/* How many warps of a kernel one scheduler has registers for. */
int tw_resident_warps(const tw_gpu_model *gpu, int registers_per_thread);

/* Latency hiding. A stretch of code issues `instructions`, and takes a warp `alone` cycles when it
 * has the scheduler to itself. Returns its cycles when `warps` share the scheduler. */
double tw_shared_cycles(const tw_gpu_model *gpu, double instructions, double alone, double warps);

/* Moving `bytes` over the bus in `copies` copies. */
tw_cost tw_copy_cost(const tw_gpu_model *gpu, double bytes, int copies);

#endif
