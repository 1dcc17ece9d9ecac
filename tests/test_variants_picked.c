/* Every variant earns its place: the planner picks it for some exercise on some machine. The jobs
 * are planned and not run, so the machines need not be here. */
#include "api/catalogue.h"
#include "tune/exercise.h"
#include "tune/planner.h"

#include "support.h"

enum { MOST_VARIANTS = 64, MOST_EXERCISES = 2000 };

static const tw_operation *operation;
static bool picked[MOST_VARIANTS];

/* The references, and what the studies of the benchmarks set beside the fast variants. */
static bool is_kept_anyway(const tw_variant *variant) {
    static const char *const names[] = {"reference",    "-scanned",    "cuda-naive",
                                        "cuda-bitonic", "cuda-global", "cuda-work-efficient"};
    for (int i = 0; i < TW_COUNT(names); i++)
        if (strstr(variant->name, names[i]))
            return true;
    return false;
}

static void plan_on(const tw_machine *machine, const tw_parts *parts, tw_device device) {
    for (int i = 0; i < parts->count; i++) {
        const tw_question question = tw_question_of(context, machine, parts, i, device);
        const tw_variant *variant = tw_choose_plan(&question).variant;
        if (variant)
            picked[variant - operation->variants] = true;
    }
}

/* One thread and many with each instruction set, an H100 and a T4. */
static void plan_everywhere(const tw_parts *parts) {
    const tw_isa own = context->isa;
    tw_machine machine = tw_machine_of(context);
    tw_cpu_model *cpu = &machine.cpu;
    cpu->processors = 16;
    cpu->threads_idle = false;
    for (context->isa = 0; context->isa < TW_ISA_COUNT; context->isa++)
        for (cpu->threads = 1; cpu->threads <= cpu->processors; cpu->threads *= 16) {
            cpu->own_threads = cpu->threads;
            plan_on(&machine, parts, TW_DEVICE_CPU);
        }
    context->isa = own;
    cpu->threads = cpu->own_threads;
    plan_on(&machine, parts, TW_DEVICE_CUDA);
    tw_gpu_model *gpu = &machine.gpu;
    gpu->capability = 75;
    gpu->multiprocessors = 40;
    gpu->shared_bytes = 60 << 10;
    gpu->cache_bytes = 4 << 20;
    gpu->double_cost = 16;
    gpu->memory_bytes_per_second = 280e9;
    plan_on(&machine, parts, TW_DEVICE_CUDA);
}

/* The linker sends the library's calls here. */
/* NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl*) */
tw_status __real_tw_run_parts(tw_context *own, const tw_parts *parts, tw_device device,
                              double share);
tw_status __wrap_tw_run_parts(tw_context *own, const tw_parts *parts, tw_device device,
                              double share);
tw_status __wrap_tw_run_parts(tw_context *own, const tw_parts *parts, tw_device device,
                              double share) {
    if (parts->operation != operation)
        return __real_tw_run_parts(own, parts, device, share);
    plan_everywhere(parts);
    return TW_CANCELLED;
}
/* NOLINTEND(bugprone-reserved-identifier, cert-dcl*) */

static const tw_variant *first_unpicked(void) {
    for (int v = 0; v < operation->variant_count; v++)
        if (!picked[v] && !is_kept_anyway(&operation->variants[v]))
            return &operation->variants[v];
    return NULL;
}

static void every_variant_is_picked(void **state) {
    for (int op = 0; (operation = tw_operations[op]); op++) {
        assert_true(operation->variant_count <= MOST_VARIANTS);
        memset(picked, 0, sizeof picked);
        for (int i = 0; first_unpicked(); i++) {
            if (i == MOST_EXERCISES)
                fail_msg("%s never picks %s", operation->name, first_unpicked()->name);
            tw_exercise exercise =
                tw_exercise_of(context, operation, TW_DEVICE_CPU, tw_spread_scale(i), (uint64_t)i);
            assert_ok(operation->exercises->draw(&exercise));
            assert_int_equal(operation->exercises->run(&exercise), TW_CANCELLED);
            tw_drop_exercise(&exercise);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_variant_is_picked)};
    open_context("cpu");
    tw_set_profile_folder(context, NULL);
    return close_context(cmocka_run_group_tests(tests, NULL, NULL));
}
