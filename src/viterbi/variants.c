#include "viterbi/variants.h"

/* `piece` is the most steps that a piece owns, which must be whole blocks. */
/* clang-format off */
#define PIECE {{"piece", {16, 64, 256, 1024, 4096, 16384, 65536, 1048576}}}
#define ROW(prefix, device, isa, name)                                                             \
    {prefix "-" #name, device, isa, PIECE, tw_viterbi_predict_##name, tw_viterbi_run_##name},
#define CPU_ROWS(name, isa)                                                                        \
    ROW(#name, TW_DEVICE_CPU, isa, lanes)                                                          \
    ROW(#name, TW_DEVICE_CPU, isa, rows)                                                           \
    ROW(#name, TW_DEVICE_CPU, isa, pruned)                                                         \
    ROW(#name, TW_DEVICE_CPU, isa, team)
#define GPU_ROW(name) ROW("cuda", TW_DEVICE_CUDA, TW_ISA_PORTABLE, name)

static const tw_variant variants[] = {
    {"reference", TW_DEVICE_CPU, TW_ISA_PORTABLE, {{0}},
     tw_viterbi_predict_reference, tw_viterbi_run_reference},
    TW_FOR_EACH_ISA(CPU_ROWS)
    GPU_ROW(thread)
    GPU_ROW(block)
    GPU_ROW(sparse)
    GPU_ROW(grid)
    GPU_ROW(product)
    GPU_ROW(global)
};
/* clang-format on */

static void measure(const void *problem, int64_t sizes[TW_MAX_DIMENSIONS]) {
    const tw_viterbi_job *job = problem;
    sizes[0] = job->count;
    sizes[1] = tw_all_steps(job);
    sizes[2] = job->scores.states;
    sizes[3] = (int64_t)job->allowed;
}

/* How many pieces keep a variant's device busy. */
static double busy_pieces(const tw_machine *machine, const tw_variant *variant) {
    tw_predictor *const kind = variant->predict;
    if (kind == tw_viterbi_predict_team || kind == tw_viterbi_predict_grid)
        return 1;
    if (variant->device == TW_DEVICE_CPU)
        return machine->cpu.threads * (kind == tw_viterbi_predict_lanes ? 4 : 2);
    return machine->gpu.multiprocessors * (kind == tw_viterbi_predict_thread ? 64 : 8);
}

/* Sequences stay whole unless they are too few, or too long for the caches. */
static void guess_piece(const tw_machine *machine, const tw_variant *variant, const void *problem,
                        double values[TW_MAX_PARAMETERS]) {
    const tw_viterbi_job *job = problem;
    const double even = (double)tw_all_steps(job) / busy_pieces(machine, variant);
    values[0] = TW_MIN(TW_CLAMP(even, 32, 4096), (double)job->longest);
}

#define OPERATION(count)                                                                           \
    .name = "viterbi", .variants = variants, .variant_count = (count),                             \
    .dimensions = {"sequences", "steps", "states", "transitions"}, .measure = measure

const tw_operation tw_viterbi_operation = {
    OPERATION(TW_COUNT(variants)), .test_cases = &tw_viterbi_test_cases,
    .exercises = &tw_viterbi_exercises, .revision = 2, .guess = guess_piece};
const tw_operation tw_viterbi_reference = {OPERATION(1)};
