/* The planner, on an operation made up here, and the edit models, on a GPU described here. */
#include <math.h>

#include "edit/gpu/wavefront.h"
#include "support.h"

/* The made-up problem is a number: `tiled` is best where its tile equals it, `flat` for 0. */
static tw_cost predict_flat(const tw_machine *machine, tw_isa isa, const void *problem,
                            const tw_setting *setting) {
    return (tw_cost){*(const int *)problem ? 1e-3 : 1e-9, "flat", 1};
}

static int tiled_predictions;

static tw_cost predict_tiled(const tw_machine *machine, tw_isa isa, const void *problem,
                             const tw_setting *setting) {
    int size = *(const int *)problem;
    tiled_predictions++;
    if (size < 0)
        return TW_UNSUITED;
    double misfit = abs(size - setting->values[0]) + setting->values[1];
    return (tw_cost){size > 100 ? INFINITY : 1e-6 * misfit, "tiled", 1};
}

static int runs;

static tw_status run(tw_context *unused, const void *problem, const tw_plan *plan) {
    runs++;
    return TW_OK;
}

static void measure(const void *problem, int64_t sizes[TW_MAX_DIMENSIONS]) {
    sizes[0] = *(const int *)problem;
}

static const tw_variant variants[] = {
    {"flat", TW_DEVICE_CPU, TW_ISA_PORTABLE, {{0}}, predict_flat, run},
    {"tiled",
     TW_DEVICE_CPU,
     TW_ISA_PORTABLE,
     {{"tile", {4, 8, 16}}, {"depth", {3, 1}}},
     predict_tiled,
     run},
};
static const tw_operation made_up = {"made-up", variants, 2, {"size"}, .measure = measure};

static tw_status run_sizes(const int *sizes, int count, const char *forced) {
    runs = 0;
    assert_ok(tw_begin_computation(context, TW_MEMORY_HOST));
    tw_plan plan = {0};
    if (forced)
        assert_ok(tw_parse_setting(context, &made_up, forced, &plan));
    tw_force(context, &made_up, plan);
    return tw_run_parts(context, &(tw_parts){&made_up, count, sizes, sizeof *sizes}, TW_DEVICE_CPU,
                        1);
}

static void each_part_gets_its_cheapest_setting(void **state) {
    assert_ok(run_sizes((int[]){0, 9, 15, 500}, 4, NULL));
    assert_int_equal(runs, 4);
    assert_string_equal(tw_get_step(context, 0)->name, "flat:threads=1");
    assert_string_equal(tw_get_step(context, 1)->name, "tiled:tile=8,depth=1,threads=1");
    assert_string_equal(tw_get_step(context, 2)->name, "tiled:tile=16,depth=1,threads=1");
    assert_string_equal(tw_get_step(context, 3)->work, "size=500");
    assert_true(tw_get_step(context, 3)->predicted_seconds == 1e-3);
    assert_null(tw_get_step(context, 4));
}

static void forcing_leaves_the_rest_to_the_planner(void **state) {
    assert_ok(run_sizes((int[]){0}, 1, "tiled:depth=3,threads=5"));
    assert_string_equal(tw_get_step(context, 0)->name, "tiled:tile=4,depth=3,threads=5");
    assert_refused(run_sizes((int[]){9, 500}, 2, "tiled"), TW_ERROR_UNSUPPORTED, "tiled");
    assert_int_equal(runs, 0);
}

static void an_unsuited_variant_is_predicted_once(void **state) {
    tiled_predictions = 0;
    assert_ok(run_sizes((int[]){-1}, 1, NULL));
    assert_int_equal(tiled_predictions, 1);
    assert_string_equal(tw_get_step(context, 0)->name, "flat:threads=1");
    assert_refused(run_sizes((int[]){-1}, 1, "tiled"), TW_ERROR_UNSUPPORTED, "tiled");
}

static void a_small_job_leaves_the_gpu_closed(void **state) {
    int64_t distance;
    tw_edit_options options = TW_EDIT_OPTIONS_INIT;
    options.mode = TW_EDIT_INFIX; /* which is always planned */
    assert_ok(tw_edit(context, "kitten", 6, "sitting", 7, &options, &distance, NULL, NULL));
    assert_null(context->gpu);
    assert_string_equal(context->gpu_problem, "");
}

static tw_machine large_gpu(void) {
    tw_machine machine = tw_machine_of(context);
    machine.gpu.multiprocessors = 132;
    machine.gpu.registers = 65536;
    machine.gpu.hertz = 2e9;
    return machine;
}

static void warps_hide_latency_until_the_scheduler_is_busy(void **state) {
    tw_gpu_model gpu = large_gpu().gpu;
    assert_true(tw_shared_cycles(&gpu, 10, 200, 1) == 200);
    assert_true(tw_shared_cycles(&gpu, 10, 200, 4) < 210);
    assert_true(fabs(tw_shared_cycles(&gpu, 10, 200, 100) / (100 * 10 * gpu.issue_cycles) - 1) <
                0.01);
}

static tw_plan best_on_gpu(int64_t pairs, int32_t length) {
    tw_machine machine = large_gpu();
    const tw_edit_job job = {.symbol_size = 1};
    const tw_edit_alphabet dna = {.planes = 2};
    tw_edit_problem problem = {
        &job, &dna, pairs, NULL, length, length, length, length, .max_columns = length};
    return tw_choose_plan(
        &(tw_question){context, &machine, &tw_edit_operation, TW_DEVICE_CUDA, .problem = &problem});
}

static void gpu_kernels_are_chosen_by_size(void **state) {
    assert_string_equal(best_on_gpu(10000000, 150).variant->name, "cuda-thread");
    tw_plan many = best_on_gpu(1000000, 1000);
    tw_plan few = best_on_gpu(100, 1000);
    assert_string_equal(many.variant->name, "cuda-warp");
    assert_string_equal(many.cost.bound, "issue rate");
    /* Too few pairs to fill the GPU are spread over more lanes. */
    assert_true(few.setting.values[TW_EDIT_WORDS] < many.setting.values[TW_EDIT_WORDS]);
    tw_plan genome = best_on_gpu(1, 1650000);
    assert_string_equal(genome.variant->name, "cuda-wavefront");
    assert_int_equal(genome.setting.values[TW_EDIT_ENDS], 2);
    assert_true(best_on_gpu(1, 50000000).setting.values[TW_EDIT_WORDS] >
                genome.setting.values[TW_EDIT_WORDS]);
}

static void every_kind_of_string_has_a_rough_cost(void **state) {
    const tw_machine machine = large_gpu();
    for (int kind = 0; kind < 8; kind++) {
        const bool wide = kind % 4 == 3;
        const tw_edit_job job = {
            .symbol_size = wide ? 4 : 1, .iupac = kind % 4 == 2, .swaps = kind / 4};
        const tw_edit_alphabet alphabet = {.planes = wide        ? 32
                                                     : job.iupac ? 4
                                                                 : 2 + 6 * (kind % 2)};
        for (int32_t n = 1; n < 100000000; n *= 3) {
            tw_edit_problem problem = {&job, &alphabet, 100, NULL, n, n, 3, n, .max_columns = n};
            for (tw_device device = TW_DEVICE_CPU; device <= TW_DEVICE_CUDA; device++)
                assert_true(
                    isfinite(tw_edit_rough_cost(&machine, device, context->isa, &problem).seconds));
        }
    }
}

static void only_very_wide_passes_try_a_narrow_band_first(void **state) {
    tw_gpu_model gpu = large_gpu().gpu;
    const tw_edit_job job = {.symbol_size = 1};
    const tw_edit_alphabet dna = {.planes = 2};
    const int32_t lengths[] = {1650000, 250000000};
    for (int i = 0; i < 2; i++) {
        int32_t n = lengths[i];
        tw_edit_problem problem = {&job, &dna, 1, NULL, n, n, n, n, .max_columns = n};
        tw_plan plan = best_on_gpu(1, n);
        assert_int_equal(tw_edit_share_to_try(&gpu, &plan, &problem, 0.25 * n, 0) < 1, i);
        assert_true(tw_edit_share_to_try(&gpu, &plan, &problem, 0.25 * n, 0.1 * n) == 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_part_gets_its_cheapest_setting),
        cmocka_unit_test(forcing_leaves_the_rest_to_the_planner),
        cmocka_unit_test(an_unsuited_variant_is_predicted_once),
        cmocka_unit_test(a_small_job_leaves_the_gpu_closed),
        cmocka_unit_test(warps_hide_latency_until_the_scheduler_is_busy),
        cmocka_unit_test(gpu_kernels_are_chosen_by_size),
        cmocka_unit_test(every_kind_of_string_has_a_rough_cost),
        cmocka_unit_test(only_very_wide_passes_try_a_narrow_band_first),
    };
    open_context("auto");
    return close_context(cmocka_run_group_tests(tests, NULL, NULL));
}
