/* The cost model of quicksort: each vector goes through some levels of partitioning and a leaf. */
#include <math.h>

#include "sort/cpu/team.h"
#include "sort/variants.h"

/* For each key. */
static double quicksort_cycles(const tw_cpu_model *cpu, tw_isa isa, double length, int word_size) {
    const bool wide = word_size == 8;
    const double lanes = isa == TW_ISA_PORTABLE ? 1 : (double)tw_isa_bytes(isa) / word_size;
    const double level = (wide ? tw_by_isa(isa, TW_FIT(16.8), TW_FIT(12.0), TW_FIT(9.9))
                               : tw_by_isa(isa, TW_FIT(20.6), TW_FIT(12.4), TW_FIT(6.96))) /
                         cpu->issue_rate[isa];
    const double leaf = (wide ? tw_by_isa(isa, TW_FIT(57.3), TW_FIT(242.0), TW_FIT(118.0))
                              : tw_by_isa(isa, TW_FIT(30.5), TW_FIT(241.0), TW_FIT(186.0))) /
                        cpu->issue_rate[isa];
    const double average_leaf = 0.7 * TW_SORT_LEAF_ROWS * lanes;
    const double levels = length > average_leaf ? log2(length / average_leaf) : 0;
    const double spilling = length * word_size / cpu->cache_bytes;
    const double levels_in_memory = spilling > 1 ? log2(spilling) : 0;
    /* A network of few rows has few stages. */
    const double stages = length / (length + TW_FIT(0.606) * average_leaf);
    return (levels * level + leaf * stages) / lanes +
           TW_FIT(1.12) * levels_in_memory * word_size * cpu->hertz / cpu->bytes_per_second;
}

/* For each key of segments that get a lane each. */
static double lane_cycles(const tw_cpu_model *cpu, tw_isa isa, double length, int word_size) {
    const double lanes = isa == TW_ISA_PORTABLE ? 1 : (double)tw_isa_bytes(isa) / word_size;
    return tw_by_isa(isa, TW_FIT(8.7), TW_FIT(10.5), TW_FIT(9.5)) / cpu->issue_rate[isa] *
           log2(length) / lanes;
}

/* To make a tag, and to fetch by it the value and any key that it cannot hold. */
static double tag_cycles(const tw_cpu_model *cpu, const tw_sort_job *job, double length) {
    const bool wide = tw_type_size(job->type) == 8;
    const int fetches = (job->values != NULL) + (job->sorted && wide);
    const double missing = tw_missing(length * sizeof(uint64_t), TW_FIT(5.33) * cpu->cache_bytes);
    return (wide ? TW_FIT(4.1) : TW_FIT(1.16)) + TW_FIT(2.58) * missing +
           fetches * (TW_FIT(1.91) + TW_FIT(15.0) * missing);
}

tw_cost tw_sort_predict_quicksort(const tw_machine *machine, tw_isa isa, const void *problem,
                                  const tw_setting *setting) {
    (void)setting;
    const tw_sort_job *job = problem;
    tw_cpu_model cpu = machine->cpu;
    cpu.team = 0; /* it has one of its own size */
    const int size = tw_type_size(job->type);
    const double count = (double)job->count;
    const double segments = TW_MIN((double)tw_segment_count(job->segments), count);
    const double length = count / segments;
    const double copying =
        TW_FIT(0.246) + TW_FIT(2.99) * size * tw_byte_seconds(&cpu, 2 * count * size) * cpu.hertz +
        (tw_is_float(job->type) ? tw_by_isa(isa, TW_FIT(1.41), TW_FIT(0.357), TW_FIT(0.43)) : 0);
    const int word_size = job->value_size ? (int)sizeof(uint64_t) : size;
    const bool in_lanes = length <= (word_size == 8 ? TW_SORT_SHORT64 : TW_SORT_SHORT32) &&
                          4 * segments > tw_isa_lanes(isa) && segments > 1;
    const double for_key =
        copying + (job->value_size ? tag_cycles(&cpu, job, length) : 0) +
        (in_lanes ? lane_cycles : quicksort_cycles)(&cpu, isa, length, word_size);
    const double for_segment = in_lanes ? tw_by_isa(isa, TW_FIT(16.0), TW_FIT(24.0), TW_FIT(15.0))
                                        : tw_by_isa(isa, TW_FIT(51.5), TW_FIT(83.4), TW_FIT(106.0));
    const double stretches = TW_MIN(segments, ceil(count / TW_SORT_LONGEST_STRETCH));
    const double seconds = (TW_FIT(187.0) + count * for_key + segments * for_segment +
                            (job->value_size ? TW_FIT(154.0) * stretches : 0)) /
                           cpu.hertz;
    /* The first levels of a long segment have few pieces to share out, and wait for each other. */
    const double serial =
        (TW_FIT(1.31) * TW_MIN(length, TW_FIT(267000.0)) * (job->value_size ? 8 : size) / 4 +
         TW_FIT(0.00305) * length * for_key) /
        cpu.hertz;
    const double parts = floor(count / TW_SORT_LEAST_PART);
    /* Each thread makes tasks, and each task is handed out under one lock that all of them want.
     * seconds / t + queueing * t * t is least at a cube root. */
    const double queueing =
        TW_FIT(24.5) * cpu.thread_seconds * length / (length + TW_FIT(1450000.0));
    if (!cpu.uses_all && parts > 1)
        cpu.threads = (int)TW_MIN(cpu.threads, cbrt(seconds / (2 * queueing)) + 0.5);
    cpu.threads = TW_MAX(cpu.threads, 1);
    tw_cost cost = tw_share_work(
        &cpu,
        (tw_work){seconds, (segments > 1 ? TW_FIT(1.03) : TW_FIT(0.931)) * seconds, serial,
                  segments > 1 ? parts : TW_FIT(2.41) * count / TW_SORT_LEAST_PART, TW_FIT(4.95)});
    cost.seconds += queueing * (cost.threads * cost.threads - 1);
    return cost;
}
