/* The cost model of quicksort: each vector goes through some levels of partitioning and a leaf. */
#include <math.h>

#include "sort/cpu/rows.h"
#include "sort/cpu/team.h"

/* For each key. */
static double quicksort_cycles(const tw_cpu_model *cpu, tw_isa isa, double length, int word_size) {
    const bool wide = word_size == 8;
    const double lanes = isa == TW_ISA_PORTABLE ? 1 : 4.0 * tw_isa_lanes(isa) / word_size;
    const double level = (wide ? tw_by_isa(isa, TW_FIT(17.5), TW_FIT(13.9), TW_FIT(9.97))
                               : tw_by_isa(isa, TW_FIT(21.6), TW_FIT(16.0), TW_FIT(7.88))) /
                         cpu->issue_rate[isa];
    const double leaf = (wide ? tw_by_isa(isa, TW_FIT(55.0), TW_FIT(232.0), TW_FIT(117.0))
                              : tw_by_isa(isa, TW_FIT(28.6), TW_FIT(232.0), TW_FIT(186.0))) /
                        cpu->issue_rate[isa];
    const double average_leaf = 0.7 * TW_SORT_LEAF_ROWS * lanes;
    const double levels = length > average_leaf ? log2(length / average_leaf) : 0;
    const double spilling = length * word_size / cpu->cache_bytes;
    const double levels_in_memory = spilling > 1 ? log2(spilling) : 0;
    /* A network of few rows has few stages. */
    const double stages = length / (length + TW_FIT(0.482) * average_leaf);
    return (levels * level + leaf * stages) / lanes +
           TW_FIT(1.03) * levels_in_memory * word_size * cpu->hertz / cpu->bytes_per_second;
}

/* To make a tag, and to fetch by it the value and any key that it cannot hold. */
static double tag_cycles(const tw_cpu_model *cpu, const tw_sort_job *job, double length) {
    const bool wide = tw_type_size(job->type) == 8;
    const int fetches = (job->values != NULL) + (job->sorted && wide);
    const double missing = tw_missing(length * sizeof(uint64_t), TW_FIT(5.32) * cpu->cache_bytes);
    return (wide ? TW_FIT(4.24) : TW_FIT(1.58)) + TW_FIT(3.42) * missing +
           fetches * (TW_FIT(1.89) + TW_FIT(14.0) * missing);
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
        TW_FIT(0.143) + TW_FIT(1.79) * size * tw_byte_seconds(&cpu, 2 * count * size) * cpu.hertz +
        (tw_is_float(job->type) ? tw_by_isa(isa, TW_FIT(1.22), TW_FIT(0.404), TW_FIT(0.372)) : 0);
    const double for_key =
        copying + (job->value_size ? quicksort_cycles(&cpu, isa, length, sizeof(uint64_t)) +
                                         tag_cycles(&cpu, job, length)
                                   : quicksort_cycles(&cpu, isa, length, size));
    const double for_segment = tw_by_isa(isa, TW_FIT(49.4), TW_FIT(79.2), TW_FIT(103.0)) +
                               (job->value_size ? TW_FIT(145.0) : 0);
    const double seconds = (TW_FIT(186.0) + count * for_key + segments * for_segment) / cpu.hertz;
    /* The first levels of a long segment have few pieces to share out, and wait for each other. */
    const double serial =
        (TW_FIT(1.69) * TW_MIN(length, TW_FIT(1160000.0)) * (job->value_size ? 8 : size) / 4 +
         TW_FIT(0.00642) * length * for_key) /
        cpu.hertz;
    const double parts = floor(count / TW_SORT_LEAST_PART);
    return tw_share_work(
        &cpu,
        (tw_work){seconds, (segments > 1 ? TW_FIT(1.05) : TW_FIT(0.837)) * seconds, serial,
                  segments > 1 ? parts : TW_FIT(1.87) * count / TW_SORT_LEAST_PART, TW_FIT(4.24)});
}
