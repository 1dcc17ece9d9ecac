#include <omp.h>
#include <stdlib.h>
#include <string.h>

#include "tune/calibration.h"
#include "tune/constants.h"
#include "tune/cpu/probes.h"

enum { CHAIN_CYCLES = 64, MEMORY_BYTES = 1 << 27, MOST_STARTED = 16, TURNS = 16 };

#define PROBES(name, isa) [isa] = &tw_cpu_probes_##name,
static const tw_cpu_probes *const probes_of[TW_ISA_COUNT] = {TW_FOR_EACH_ISA(PROBES)};

typedef struct {
    const tw_cpu_probes *probes;
    int threads;
    char *from, *to; /* `to` is NULL for reading alone */
    size_t bytes;
    bool bypass;
} subject;

/* Instructions of one cycle, each of which waits for the last. */
static tw_status chain(tw_context *context, const void *unused, int64_t count) {
    (void)context, (void)unused;
    const uint64_t a = (uint64_t)count | 1;
    uint64_t value = 0;
    for (int64_t round = 0; round < count; round++) {
#pragma GCC unroll 32
        for (int i = 0; i < CHAIN_CYCLES / 2; i++)
            value = (value ^ a) + a * a;
    }
    volatile uint64_t kept = value;
    (void)kept;
    return TW_OK;
}

/* Threads take turns of work as they are free, so one that is held up does not stand for all. */
static tw_status issue(tw_context *context, const void *untyped, int64_t count) {
    (void)context;
    const subject *s = untyped;
#pragma omp parallel for num_threads(s->threads) schedule(dynamic)
    for (int turn = 0; turn < TURNS * s->threads; turn++)
        s->probes->issue(count);
    return TW_OK;
}

static void stream_share(const subject *s, size_t thread, size_t threads) {
    const size_t share = s->bytes / threads / TW_CACHE_LINE * TW_CACHE_LINE;
    if (s->to)
        s->probes->copy(s->to + thread * share, s->from + thread * share, share, s->bypass);
    else
        s->probes->read(s->from + thread * share, share);
}

static tw_status stream(tw_context *context, const void *untyped, int64_t count) {
    (void)context;
    const subject *s = untyped;
    for (int64_t i = 0; i < count; i++) {
#pragma omp parallel num_threads(s->threads)
        stream_share(s, (size_t)omp_get_thread_num(), (size_t)omp_get_num_threads());
    }
    return TW_OK;
}

static void *do_nothing(void *unused) {
    return unused;
}

/* OpenMP keeps its threads, so their start is timed on others. */
static tw_status start_threads(tw_context *context, const void *untyped, int64_t count) {
    (void)context;
    const int wanted = *(const int *)untyped;
    for (int64_t i = 0; i < count; i++) {
        pthread_t threads[MOST_STARTED];
        int started = 0;
        while (started < wanted && pthread_create(&threads[started], NULL, do_nothing, NULL) == 0)
            started++;
        while (started)
            pthread_join(threads[--started], NULL);
    }
    return TW_OK;
}

static tw_status measure_core(tw_context *context, tw_cpu_model *cpu) {
    double seconds;
    TW_TRY(tw_time_probe(context, chain, NULL, &seconds));
    cpu->hertz = CHAIN_CYCLES / seconds;
    for (int isa = 0; isa <= (int)context->isa; isa++) {
        TW_TRY(tw_time_probe(context, issue, &(subject){probes_of[isa], .threads = 1}, &seconds));
        cpu->issue_rate[isa] = TURNS * TW_PROBE_INSTRUCTIONS / seconds / cpu->hertz;
    }
    return TW_OK;
}

static tw_status measure_threads(tw_context *context, subject team, tw_cpu_model *cpu) {
    double seconds;
    if (team.threads == cpu->processors) {
        TW_TRY(tw_time_probe(context, stream, &team, &seconds));
        cpu->all_bytes_per_second = TW_MAX((double)team.bytes / seconds, cpu->bytes_per_second);
        TW_TRY(tw_time_probe(context, issue, &team, &seconds));
        const double pace =
            TURNS * TW_PROBE_INSTRUCTIONS / seconds / cpu->hertz / cpu->issue_rate[context->isa];
        cpu->crowded_pace = TW_MIN(pace, 1);
    }
    team.bytes = 0;
    TW_TRY(tw_time_probe(context, stream, &team, &seconds));
    cpu->thread_seconds = seconds / team.threads;
    const int started = TW_MIN(team.threads, MOST_STARTED);
    TW_TRY(tw_time_probe(context, start_threads, &started, &seconds));
    cpu->thread_start_seconds = seconds / started;

    /* Only a wait for another program's time slice takes this long. */
    if (cpu->thread_seconds > 100e-6 || cpu->thread_start_seconds > 500e-6 ||
        cpu->crowded_pace < 0.05) {
        cpu->all_bytes_per_second = cpu->crowded_pace = NAN;
        cpu->thread_seconds = cpu->thread_start_seconds = NAN;
    }
    return TW_OK;
}

static tw_status measure_memory(tw_context *context, char *memory, tw_cpu_model *cpu) {
    const double began = tw_now();
    memset(memory, 1, 2 * (size_t)MEMORY_BYTES);
    cpu->fresh_bytes_per_second = 2.0 * MEMORY_BYTES / (tw_now() - began);

    subject s = {probes_of[context->isa], 1, memory, .bytes = 2 * (size_t)MEMORY_BYTES};
    double seconds;
    TW_TRY(tw_time_probe(context, stream, &s, &seconds));
    cpu->bytes_per_second = (double)s.bytes / seconds;
    subject team = s;
    team.threads = TW_MIN(context->threads, cpu->processors);
    if (team.threads > 1)
        TW_TRY(measure_threads(context, team, cpu));

    s.bytes = (size_t)TW_MIN(3 * cpu->cache_bytes, MEMORY_BYTES);
    TW_TRY(tw_time_probe(context, stream, &s, &seconds));
    cpu->cache_bytes_per_second = TW_MAX((double)s.bytes / seconds, cpu->bytes_per_second);

    /* Stores overlap the loads of a copy, so they are given at least a share of its time. */
    s.to = memory + (s.bytes = MEMORY_BYTES);
    for (int bypass = 0; bypass < 2; bypass++) {
        s.bypass = bypass;
        TW_TRY(tw_time_probe(context, stream, &s, &seconds));
        const double reads = seconds * cpu->bytes_per_second / MEMORY_BYTES;
        *(bypass ? &cpu->bypass_cost : &cpu->store_cost) = TW_MAX(reads - 1, reads / 8);
    }
    return TW_OK;
}

static tw_status measure_all(tw_context *context, tw_cpu_model *cpu) {
    TW_TRY(measure_core(context, cpu));
    char *memory = tw_aligned_room(2 * (size_t)MEMORY_BYTES);
    const tw_status status =
        memory ? measure_memory(context, memory, cpu) : TW_OUT_OF_MEMORY(context);
    free(memory);
    return status;
}

/* A neighbour on the host can slow a machine for a second or two. So each constant is the median of
 * rounds that are spread over a few, as far as they could measure it. */
tw_status tw_calibrate_cpu(tw_context *context, tw_cpu_model *cpu) {
    enum { MOST_ROUNDS = 5 };
    const double began = tw_now();
    const double enough_seconds = 4.5;
    tw_machine rounds[MOST_ROUNDS];
    int count = 0;
    do {
        rounds[count] = (tw_machine){.cpu = *cpu};
        TW_TRY(measure_all(context, &rounds[count++].cpu));
    } while (count < MOST_ROUNDS && tw_now() < began + enough_seconds);

    for (const tw_constant *constant = tw_constants; constant->name; constant++) {
        double values[MOST_ROUNDS];
        int known = 0;
        for (int round = 0; round < count; round++) {
            values[known] = tw_constant_value(&rounds[round], constant);
            known += !isnan(values[known]);
        }
        if (known)
            tw_set_constant(rounds, constant, tw_median(values, known));
    }
    *cpu = rounds->cpu;
    return TW_OK;
}
