/* Profiles, corrections and exercises, through the library. */
#include <math.h>

#include "api/catalogue.h"
#include "edit/variants.h"
#include "scan/variants.h"
#include "tune/constants.h"
#include "tune/learning.h"
#include "tune/planner.h"
#include "tune/timing.h"

#include "support.h"

static bool is_near(double value, double expected, double share) {
    return fabs(value / expected - 1) < share;
}

static tw_plan plan_of(const tw_operation *operation, const char *setting, double seconds) {
    tw_plan plan;
    assert_ok(tw_parse_setting(context, operation, setting, &plan));
    plan.cost.seconds = seconds;
    return plan;
}

static double factor_of(const tw_corrections *all, const tw_operation *operation,
                        const char *setting, double seconds) {
    const tw_plan plan = plan_of(operation, setting, seconds);
    const tw_correction *of_each = tw_corrections_of(all, operation);
    assert_non_null(of_each);
    return tw_corrected_seconds(&of_each[plan.variant - operation->variants], &plan) / seconds;
}

/* The operation is put back to the revision that the sample has timings of. */
static tw_profile read_sample(const char *path, tw_device device, tw_operation *operation,
                              tw_machine *machine) {
    operation->revision = 1;
    const tw_operation *const operations[] = {operation, NULL};
    tw_profile profile = {0};
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    assert_true(tw_read_profile(file, operations, device, &profile, machine));
    fclose(file);
    assert_string_equal(profile.problem, "");
    return profile;
}

static void the_samples_of_format_1_open_whole(void **state) {
    tw_machine machine = {0};
    tw_operation edit = tw_edit_operation;
    tw_operation scan = tw_scan_operation;
    tw_profile cpu = read_sample(SAMPLES "/cpu_v1.profile", TW_DEVICE_CPU, &edit, &machine);
    tw_profile gpu = read_sample(SAMPLES "/gpu_v1.profile", TW_DEVICE_CUDA, &scan, &machine);
    for (const tw_constant *constant = tw_constants; constant->name; constant++)
        assert_int_equal(tw_constant_value(&machine, constant) > 0,
                         strcmp(constant->name, "code_pace") != 0); /* which they leave out */
    assert_true(machine.cpu.hertz == 3.164e9 && machine.gpu.memory_cycles == 729.1);
    assert_string_equal(cpu.beside, gpu.device);
    assert_true(is_near(factor_of(&cpu.corrections, &edit, "portable-bands:words=2", 1e-5),
                        1.166 * 0.942, 1e-4));
    assert_true(is_near(factor_of(&gpu.corrections, &scan, "cuda-single-pass:kib=8", 1e-4),
                        1.106 * 1.003, 1e-4));
    tw_drop_corrections(&cpu.corrections);
    tw_drop_corrections(&gpu.corrections);
}

/* Every job is misjudged by a factor of its own, and one setting is slow only where jobs are long.
 */
static void corrections_find_what_the_candidates_differ_by(void **state) {
    enum { JOBS = 200, SETTINGS = 3 };
    static const char *const settings[SETTINGS] = {
        "portable-bands:words=1", "portable-bands:words=2", "portable-strips:words=1"};
    static tw_observation seen[JOBS * SETTINGS];
    const tw_operation *edit = &tw_edit_operation;
    uint64_t random = 1;
    for (int job = 0; job < JOBS; job++) {
        const double seconds = job % 2 ? 1e-2 : 1e-5;
        const double misjudged = exp(tw_random_fraction(&random) - 0.5);
        const double factors[SETTINGS] = {1, job % 2 ? 1.5 : 1, 0.7};
        for (int s = 0; s < SETTINGS; s++)
            seen[job * SETTINGS + s] = (tw_observation){plan_of(edit, settings[s], seconds), job,
                                                        seconds * misjudged * factors[s]};
    }
    seen[0].seconds *= 100; /* the machine stalled */
    tw_corrections all = {0};
    assert_true(tw_learn_corrections(&all, edit, seen, JOBS * SETTINGS));
    const double brief = factor_of(&all, edit, settings[0], 1e-5);
    const double lasting = factor_of(&all, edit, settings[0], 1e-2);
    assert_true(is_near(brief, 1, 0.1) && is_near(lasting, 1, 0.1));
    assert_true(is_near(factor_of(&all, edit, settings[1], 1e-5) / brief, 1, 0.05));
    assert_true(is_near(factor_of(&all, edit, settings[1], 1e-2) / lasting, 1.5, 0.05));
    assert_true(is_near(factor_of(&all, edit, settings[2], 1e-2) / lasting, 0.7, 0.05));
    tw_drop_corrections(&all);
}

/* A setting is slower on average, but only on jobs where it was never going to be chosen. */
static void corrections_that_would_spoil_choices_are_dropped(void **state) {
    enum { JOBS = 100 };
    static tw_observation seen[2 * JOBS];
    const tw_operation *edit = &tw_edit_operation;
    const char *usual = "portable-bands:words=1";
    const char *rival = "portable-strips:words=1";
    for (int job = 0; job < JOBS; job++) {
        const double predicted = job % 2 ? 0.92e-3 : 1.5e-3;
        seen[2 * job] = (tw_observation){plan_of(edit, usual, 1e-3), job, 1e-3};
        seen[2 * job + 1] =
            (tw_observation){plan_of(edit, rival, predicted), job, predicted * (job % 2 ? 1 : 1.8)};
    }
    tw_corrections all = {0};
    assert_true(tw_learn_corrections(&all, edit, seen, 2 * JOBS));
    assert_true(0.92 * factor_of(&all, edit, rival, 0.92e-3) < factor_of(&all, edit, usual, 1e-3));
    tw_drop_corrections(&all);
}

/* The predicted time of the plan of a call's first step, over that of its best candidate. */
static double shortfall(const tw_operation *operation) {
    int index = 0;
    while (index < tw_step_count(context) &&
           context->planner->records[index].operation != operation)
        index++;
    const tw_candidate *best = tw_get_candidate(context, index, 0);
    if (!best)
        return 1;
    const double least = best->predicted_seconds;
    const tw_step *step = tw_get_step(context, index);
    assert_true(least > 0 && step->predicted_seconds >= least && step->bound[0]);
    return step->predicted_seconds / least;
}

static void the_search_finds_nearly_the_best_prediction(void **state) {
    enum { JOBS = 20 };
    assert_ok(tw_set_explain(context, true));
    for (const tw_operation *const *operation = tw_operations; *operation; operation++) {
        double logs = 0;
        for (int job = 0; job < JOBS; job++) {
            tw_exercise exercise = tw_exercise_of(context, *operation, TW_DEVICE_CPU,
                                                  0.5 * tw_spread_scale(job), (uint64_t)job);
            assert_ok((*operation)->exercises->draw(&exercise));
            assert_ok((*operation)->exercises->run(&exercise));
            logs += log(shortfall(*operation));
            tw_drop_exercise(&exercise);
        }
        if (exp(logs / JOBS) > 1.03)
            fail_msg("%s: its plans are predicted %.2f times the best", (*operation)->name,
                     exp(logs / JOBS));
    }
    assert_ok(tw_set_explain(context, false));
}

static const char *source_of(const char *name) {
    const tw_constant_info *constant;
    for (int i = 0; (constant = tw_get_constant(context, i)); i++)
        if (strcmp(constant->name, name) == 0)
            return constant->source;
    return "";
}

static int cancel(void *user, double fraction) {
    return 1;
}

static void tuning_without_a_folder_serves_the_context_alone(void **state) {
    assert_string_equal(source_of("hertz"), "assumed");
    assert_ok(tw_set_progress(context, cancel, NULL));
    assert_int_equal(tw_tune(context, NULL), TW_CANCELLED);
    assert_string_equal(source_of("hertz"), "assumed");
    assert_ok(tw_set_progress(context, NULL, NULL));

    assert_ok(tw_tune(context, NULL));
    assert_string_equal(source_of("hertz"), "measured");
    assert_string_equal(source_of("code_pace"), "measured");
    assert_true(context->planner->tuning.machine.cpu.code_pace != 1);
    assert_null(tw_get_info(context)->cpu_profile);
    assert_ok(tw_set_profile_folder(context, NULL));
    assert_string_equal(source_of("hertz"), "assumed");
}

static void bad_arguments_are_refused(void **state) {
    tw_tune_options options = TW_TUNE_OPTIONS_INIT;
    options.seconds = NAN;
    assert_refused(tw_tune(context, &options), TW_ERROR_ARGUMENT, "seconds");
    assert_refused(tw_set_profile_folder(context, ""), TW_ERROR_ARGUMENT, "path");
    assert_refused(tw_set_work_ahead(context, -1), TW_ERROR_ARGUMENT, "work ahead");
    assert_refused(tw_set_work_ahead(context, NAN), TW_ERROR_ARGUMENT, "work ahead");
    assert_null(tw_get_candidate(context, -1, 0));
    assert_null(tw_get_constant(context, -1));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_samples_of_format_1_open_whole),
        cmocka_unit_test(corrections_find_what_the_candidates_differ_by),
        cmocka_unit_test(corrections_that_would_spoil_choices_are_dropped),
        cmocka_unit_test(the_search_finds_nearly_the_best_prediction),
        cmocka_unit_test(tuning_without_a_folder_serves_the_context_alone),
        cmocka_unit_test(bad_arguments_are_refused),
    };
    open_context("cpu");
    tw_set_profile_folder(context, NULL);
    return close_context(cmocka_run_group_tests(tests, NULL, NULL));
}
