/* The cost model of quicksort: each vector goes through some levels of partitioning and a leaf. */
#include <math.h>

#include "sort/cpu/rows.h"
#include "sort/cpu/team.h"

static const double cache_bytes = 8e6; /* one thread's share */

static double quicksort_cycles(const tw_cpu_model *cpu, tw_isa isa, double length, int word_size) {
    static const struct {
        double level, leaf;
    } vector_cycles[TW_ISA_COUNT] = {
        [TW_ISA_PORTABLE] = {4.2, 12}, [TW_ISA_AVX2] = {4.5, 38}, [TW_ISA_AVX512] = {5.5, 42}};
    const double lanes = isa == TW_ISA_PORTABLE ? 1 : 4.0 * tw_isa_lanes(isa) / word_size;
    const double average_leaf = 0.7 * TW_SORT_LEAF_ROWS * lanes;
    const double levels = log2(fmax(length / average_leaf, 1));
    const double levels_in_memory = log2(fmax(length * word_size / cache_bytes, 1));
    const double level = vector_cycles[isa].level / lanes;
    const double level_in_memory = fmax(level, word_size * cpu->hertz / cpu->bytes_per_second);
    return (levels - levels_in_memory) * level + levels_in_memory * level_in_memory +
           vector_cycles[isa].leaf / lanes;
}

/* To make a tag, and to fetch by it the value and any key that it cannot hold. */
static double tag_cycles(const tw_sort_job *job, double length) {
    const int fetches = (job->values != NULL) + (job->sorted && tw_type_size(job->type) == 8);
    return 3 + fetches * (length * sizeof(uint64_t) > cache_bytes ? 30 : 10);
}

tw_cost tw_sort_predict_quicksort(const tw_machine *machine, tw_isa isa, const void *problem,
                                  const tw_setting *setting) {
    (void)setting;
    const tw_sort_job *job = problem;
    const tw_cpu_model *cpu = &machine->cpu;
    const double count = (double)job->count;
    const double segments = fmin((double)tw_segment_count(job->segments), count);
    const double length = count / segments;
    const double for_key =
        job->value_size
            ? quicksort_cycles(cpu, isa, length, sizeof(uint64_t)) + tag_cycles(job, length)
            : quicksort_cycles(cpu, isa, length, tw_type_size(job->type));
    const double for_segment = job->value_size ? 130 : 40;
    return tw_share_among_threads(cpu, (count * for_key + segments * for_segment) / cpu->hertz,
                                  floor(count / TW_SORT_LEAST_PART));
}
