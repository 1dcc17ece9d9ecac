/* The constants that cost models are written in, and the parts of a model that kernels share. */
#ifndef TW_TUNE_MACHINE_H
#define TW_TUNE_MACHINE_H

#include <math.h>

#include "cuda/gpu.h"

/* Marks a number that describes a kernel, not a machine, and that bench/fit.py refines. */
#define TW_FIT(number) (number)

typedef struct tw_cpu_model {
    int threads;       /* that the call may use, and that have a processor */
    int own_threads;   /* the same, before any count was forced */
    bool uses_all;     /* whether it must, however little they help */
    bool threads_idle; /* whether they have yet to be started or woken */
    int team;          /* that are at the ready, and attend every loop */

    int processors;
    double cache_bytes; /* of a core's own, second cache */
    double hertz;
    double issue_rate[TW_ISA_COUNT]; /* vector instructions a cycle */
    double crowded_pace;             /* of a thread when all processors work, against one alone */
    double cache_bytes_per_second;   /* that one thread reads from the shared cache */
    double bytes_per_second;         /* and from memory */
    double all_bytes_per_second;     /* that all threads do */
    double store_cost;               /* of a byte stored through the caches, in bytes read */
    double bypass_cost;              /* and past them */
    double fresh_bytes_per_second;   /* at which the system maps memory that is first touched */
    double thread_seconds;           /* to hand work to one more thread that waits for it */
    double thread_start_seconds;
    double code_pace; /* of ordinary code in a cycle, against the cores that the models count on */
} tw_cpu_model;

typedef struct tw_gpu_model {
    int capability;
    int multiprocessors;
    int schedulers;   /* of a multiprocessor; each issues for its own warps */
    int registers;    /* of a multiprocessor */
    int shared_bytes; /* that a launch may give a block */
    double cache_bytes;
    double double_cost; /* of a float64 instruction, in integer ones */
    double hertz;
    double issue_cycles;   /* between two integer instructions of one scheduler */
    double latency_cycles; /* between an instruction and one that needs its result */
    double memory_cycles;  /* for a load that no cache answers */
    double memory_bytes_per_second;
    double bus_bytes_per_second;      /* of a copy that several threads stage */
    double unstaged_bytes_per_second; /* of a smaller one */
    double launch_seconds;            /* to queue a kernel or a copy and wait for it */
    double queue_seconds;             /* that each further kernel adds, before it does any work */
    double start_seconds;             /* in a process that has not used the GPU */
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

/* The cost of a problem that no setting of a variant can do, so that the planner tries no other. */
#define TW_UNSUITED ((tw_cost){INFINITY, NULL, 0})

/* The machine as the call in hand finds it. Its cycles are those that the models count: a core with
 * half the code pace has half as many, and issues twice the vector instructions in each. */
tw_machine tw_machine_of(const tw_context *context);

/* The machine for steps within a step, which choose their own threads even if its are forced. */
static inline tw_machine tw_planning_anew(const tw_machine *machine) {
    tw_machine anew = *machine;
    anew.cpu.threads = anew.cpu.own_threads;
    anew.cpu.uses_all = false;
    return anew;
}

/* What handing work to so many threads costs. */
double tw_team_seconds(const tw_cpu_model *cpu, double threads);

/* The pace of each of so many threads, against one alone. */
static inline double tw_thread_pace(const tw_cpu_model *cpu, double threads) {
    const double crowding = TW_MIN((threads - 1) / TW_MAX(cpu->processors - 1, 1), 1);
    return 1 - (1 - cpu->crowded_pace) * crowding;
}

/* Work that threads could share, in seconds of one thread. */
typedef struct tw_work {
    double alone;  /* if one does it all */
    double shared; /* the sum over several, whose data come from each other's caches */
    double serial; /* that sharing adds, however many share */
    double pieces; /* in which it comes; all are alike, but for a fraction at the end */
    double loops;  /* each of which calls the team together */
} tw_work;

/* Its cost on the best count of threads. */
tw_cost tw_share_work(const tw_cpu_model *cpu, tw_work work);

/* The same for one loop that computes much and reads little. */
tw_cost tw_share_among_threads(const tw_cpu_model *cpu, double seconds, double pieces);

/* The share of their loads that miss a cache of this size, when so many bytes are read in turn. */
static inline double tw_missing(double bytes, double cache_bytes) {
    return bytes * bytes / (bytes * bytes + cache_bytes * cache_bytes);
}

/* For a thread to read one of so many bytes, beyond what it would take from its own cache. */
double tw_byte_seconds(const tw_cpu_model *cpu, double bytes);

static inline double tw_by_isa(tw_isa isa, double portable, double avx2, double avx512) {
    return isa == TW_ISA_AVX512 ? avx512 : isa == TW_ISA_AVX2 ? avx2 : portable;
}

/* Of two times that overlap the larger decides, but near their crossing each holds up the other. */
static inline double tw_overlapped(double a, double b) {
    return sqrt(sqrt(a * a * a * a + b * b * b * b));
}

/* The same, where they overlap less. */
static inline double tw_half_overlapped(double a, double b) {
    return sqrt(a * a + b * b);
}

/* The team for a loop of so many cycles, which can be cut anywhere. */
int tw_loop_threads(tw_context *context, double cycles);

/* How many warps of a kernel one scheduler has registers for. */
int tw_resident_warps(const tw_gpu_model *gpu, const tw_gpu_usage *usage);

/* Latency hiding. A stretch of code issues `instructions`, and takes a warp `alone` cycles when it
 * has the scheduler to itself. Returns its cycles when `warps` share the scheduler. */
double tw_shared_cycles(const tw_gpu_model *gpu, double instructions, double alone, double warps);

/* Moving `bytes` over the bus in `copies` copies. */
tw_cost tw_copy_cost(const tw_gpu_model *gpu, double bytes, int copies);

#endif
